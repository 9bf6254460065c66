/* What would otherwise differ between computers. */

/* Patterns and `upper` know ASCII alone, whatever the process's locale. */
static inline int is_between(int letter, char first, char last) { return letter >= first && letter <= last; }

#undef isalnum
#undef isalpha
#undef iscntrl
#undef isgraph
#undef islower
#undef ispunct
#undef isspace
#undef isupper
#undef tolower
#undef toupper
#define islower(c) is_between(c, 'a', 'z')
#define isupper(c) is_between(c, 'A', 'Z')
#define isalpha(c) (islower(c) || isupper(c))
#define isalnum(c) (isalpha(c) || is_between(c, '0', '9'))
#define iscntrl(c) ((c) < ' ' || (c) == 127)
#define isgraph(c) is_between(c, '!', '~')
#define ispunct(c) (isgraph(c) && !isalnum(c))
#define isspace(c) ((c) == ' ' || is_between(c, '\t', '\r'))
#define tolower(c) (isupper(c) ? (c) + ('a' - 'A') : (c))
#define toupper(c) (islower(c) ? (c) - ('a' - 'A') : (c))

/* Processors differ in the sign that they give it. */
static inline double unsigned_nan(double number) { return isnan(number) ? fabs(number) : number; }

/* Fuel, the memory limit and the pace of the collector all go by bytes. So every object takes as many
** with pointers of 32 bits as with those of 64. */

enum { STATE_BYTES = 2048, POINTER_BYTES = 8 };

#undef sizeCclosure
#undef sizeLclosure
#undef sizelstring
#undef sizeudata
#define sizeCclosure(upvalues) (40 + 16 * (upvalues))
#define sizeLclosure(upvalues) (32 + POINTER_BYTES * (upvalues))
#define sizelstring(length) (24 + (size_t)(length) + 1)
/* Userdata is the host's own, whose small types have sizes of their own on each platform. */
#define sizeudata(values, bytes) (40 + 16 * (size_t)(values) + ((bytes) < 128 ? 128 : (bytes)))

/* A file's name takes the same room wherever the file lies. */
static TString *chunk_name(lua_State *L, const char *name) {
  enum { ROOM = 1024 };
  if (name[0] != '@' || strlen(name) > ROOM) return luaS_new(L, name);
  TString *padded = luaS_createlngstrobj(L, ROOM);
  strncpy(getlngstr(padded), name, ROOM);
  return padded;
}

struct LX;
struct GMatchState;

#define SIZES(X)                                                                                   \
  X(Table, 64) X(Node, 24) X(TValue, 16) X(StackValue, 16) X(UpVal, 40) X(CallInfo, 64)            \
  X(Proto, 128) X(Upvaldesc, 16) X(LocVar, 16) X(Vardesc, 24) X(Labeldesc, 24)                     \
  X(TString *, POINTER_BYTES) X(Proto *, POINTER_BYTES)

#define LATER_SIZES(X) X(struct LX, 216) X(struct GMatchState, 576)

#define CHECK_SIZE(type, bytes) typedef char size_is_right[sizeof(type) == (bytes) || (sizeof(void *) < 8 && sizeof(type) < (bytes)) ? 1 : -1];
SIZES(CHECK_SIZE)

#if UINTPTR_MAX == UINT32_MAX
#define SIZE_CASE(type, bytes) type *: (size_t)(bytes),
#define sizeof(what) \
  _Generic((__typeof__(what) *)0, SIZES(SIZE_CASE) LATER_SIZES(SIZE_CASE) default: sizeof(what))
#endif
