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

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "lua.h"

/* A fixed string hash, so that `pairs` keeps its order. */
#define luai_makeseed(L) 42u

/* A fixed pivot, so that `table.sort` settles ties the same way. */
#define l_randomizePivot() ~0u

/* This cache is indexed by address, and a miss allocates. With one entry no address matters. */
#define STRCACHE_N 1
#define STRCACHE_M 1

/* No weak tables: a chain of weak keys takes quadratic time to collect, where no budget reaches.
** The collector is made to look for `__mode` under a key that no script can spell. */
#define luai_userstateopen(L) luaC_fix(L, obj2gco((G(L)->tmname[TM_MODE] = luaS_createlngstrobj(L, 0))))

#include "state.h"

#include "ldebug.h"
#include "ldo.h"
#include "lgc.h"
#include "lstate.h"

#include "meter.h"

#include "heap.h"
#include "keys.h"
#include "returns.h"

#include "lapi.c"
#include "lcode.c"
#include "lctype.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "llex.c"
#include "lmem.c"
#include "lobject.c"
#include "lopcodes.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "ltable.c"
#include "ltm.c"
#include "lundump.c"
#include "lvm.c"
#include "lzio.c"

#include "decode.h"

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
