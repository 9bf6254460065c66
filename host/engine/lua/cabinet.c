/* Lua, with lua.patch applied and Cabinet's additions, as one unit so that the parts inline.
**
** The changes make a script's work countable and its results the same on every computer.
** The patch only places calls: what they do is in the files beside this one.
*/

#define LUA_CORE
#define LUA_LIB
#define LUA_COMPAT_5_3
#define ltable_c
#define lvm_c
#include "lprefix.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lua.h"

/* A fixed string hash, so that `pairs` keeps its order. */
#define luai_makeseed(L) 42u

/* A fixed pivot, so that `table.sort` settles ties the same way. */
#define l_randomizePivot() ~0u

/* This cache is indexed by address, and a miss allocates. With one entry no address matters. */
#define STRCACHE_N 1
#define STRCACHE_M 1

/* Nothing outside this unit calls Lua's inner functions. */
#undef LUAI_FUNC
#undef LUAI_DDEC
#undef LUAI_DDEF
#define LUAI_FUNC static
#define LUAI_DDEC(declaration)
#define LUAI_DDEF static

/* Where a string moves from the stack to the heap. */
#undef LUAL_BUFFERSIZE
#define LUAL_BUFFERSIZE 1024

#include "state.h"

#include "lauxlib.h"
#include "ldebug.h"
#include "ldo.h"
#include "lfunc.h"
#include "lgc.h"
#include "llex.h"
#include "lparser.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "lvm.h"

#include "portable.h"

#include "meter.h"

/* Most instructions come down to these. */
static HOT const TValue *luaH_getshortstr(Table *table, TString *key);
static HOT const TValue *luaH_getint(Table *table, lua_Integer key);
static HOT CallInfo *luaD_precall(lua_State *L, StkId function, int results);
static HOT void luaD_poscall(lua_State *L, CallInfo *call, int results);
static HOT int luaV_equalobj(lua_State *L, const TValue *one, const TValue *other);
static HOT TValue *index2value(lua_State *L, int index);

#include "heap.h"
#include "keys.h"
#include "lock.h"
#include "returns.h"

/* These hold tables that the others read. */
#include "lctype.c"
#include "lopcodes.c"
#include "ltm.c"

#include "lapi.c"
#include "lcode.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "llex.c"
#include "lmem.c"
#include "lobject.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "ltable.c"
#include "lundump.c"
#include "lvm.c"
#include "lzio.c"

#include "decode.h"
#include "encode.h"
#include "snapshot.h"

#include "game.h"

#include "lauxlib.c"
#include "lbaselib.c"
#include "lcorolib.c"
#include "ldblib.c"
#include "linit.c"
#include "liolib.c"
#include "lmathlib.c"
#include "loadlib.c"
#include "loslib.c"
#include "lstrlib.c"
#include "ltablib.c"
#include "lutf8lib.c"

#undef sizeof
LATER_SIZES(CHECK_SIZE)
