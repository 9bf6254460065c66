/* Counts a script's work as fuel. The other half is gauge.rs and meter.rs.
**
** Prices are set so that no work takes much over 100 ns for each instruction that it costs.
** The first few steps of anything are free, as part of the instruction that set it off.
*/

enum {
  INSTRUCTION = 128, /* a byte allocated costs 1 */
  SLOT = 4,          /* passing over an array's element */
  STEP = 8,          /* following a link */
  VALUE = 32,        /* passing a value on, and what is then done with it */
  ELEMENT = 64,      /* reading and writing one, as the table functions do */
  FREE_STEPS = 8,
};

typedef struct Gauge {
  /* The meter is asked whether to go on when this falls below zero. */
  int64_t fuel;
  /* The rest of the budget, which the meter hands out bit by bit. */
  int64_t reserve;
  const void *meter;
  uint8_t has_had_emergency, has_halted, is_out_of_memory;
} Gauge;

#if defined(_MSC_VER)
#define THREAD_LOCAL __declspec(thread)
#define RARE __declspec(noinline)
#define HOT __forceinline
#else
#define THREAD_LOCAL __thread
#define RARE __attribute__((noinline, cold))
#define HOT inline __attribute__((always_inline))
#endif

/* It belongs to the thread, since much of the work is done where no state is at hand. */
static THREAD_LOCAL Gauge gauge = {INT64_MAX / 2, 0, NULL, 0, 0, 0};

Gauge *cabinet_gauge(void) { return &gauge; }

int cabinet_may_go_on(const void *meter);
void cabinet_note_stop(const void *meter, lua_State *L);
double cabinet_pow(double base, double exponent);

/* For where no error may be raised. The script stops at its next instruction or call. */
static inline void charge(size_t fuel) { gauge.fuel -= (int64_t)fuel; }

static RARE void charge_rarely(size_t fuel) { charge(fuel); }

/* A script is stopped as if out of memory, which runs no handler and allocates nothing.
** Finalizers are the host's own, and must run. */
static RARE void sound_alarm(lua_State *L) {
  if (L->allowhook && !cabinet_may_go_on(gauge.meter)) luaD_throw(L, LUA_ERRMEM);
}

/* Any call would then be stopped at once, and on Windows each such jump is slow. */
static inline int is_unwinding(lua_State *L) { return gauge.has_halted && L->allowhook; }

static inline void spend(lua_State *L, size_t fuel) {
  charge(fuel);
  if (l_unlikely(gauge.fuel < 0)) sound_alarm(L);
}

static inline void spend_on(lua_State *L, size_t count, int price) {
  gauge.fuel -= (int64_t)count * price;
  spend(L, 0);
}

/* The interpreter keeps this in a register, since a thread's own variables are slow to find. */
static inline int64_t *fuel_at_hand(void) {
  int64_t *fuel = &gauge.fuel;
#if defined(__GNUC__)
  __asm__("" : "+r"(fuel));
#endif
  return fuel;
}

#define count_instruction(fuel, L, ci, pc)        \
  if (l_unlikely((*(fuel) -= INSTRUCTION) < 0)) { \
    (ci)->u.l.savedpc = (pc);                     \
    sound_alarm(L);                               \
  }

/* The decoder's objects have no anchor, so nothing may be collected while it runs. */
static inline void set_decoding(global_State *g, lu_byte is_on) { g->gcstopem = g->cabinet.is_decoding = is_on; }

static void note_throw(lua_State *L, int status) {
  if (G(L)->cabinet.is_decoding) set_decoding(G(L), 0);
  if (status != LUA_YIELD) charge(16 * INSTRUCTION);
  if (status == LUA_ERRMEM && gauge.meter != NULL) cabinet_note_stop(gauge.meter, L);
}

/* One more link of a chain. */
static inline void charge_step(int *steps) {
  if (l_unlikely(++*steps > FREE_STEPS)) charge_rarely(STEP);
}

/* One more table on the way of `__index` or `__newindex`. */
static inline void charge_chain(lua_State *L, int tables) {
  if (l_unlikely(tables >= 3)) spend(L, 2 * VALUE);
}

static inline void charge_scan(size_t slots) {
  if (l_unlikely(slots > 4 * FREE_STEPS)) charge_rarely(slots * SLOT);
}

static inline void charge_values(int count) {
  if (l_unlikely(count > FREE_STEPS)) charge_rarely((size_t)count * VALUE);
}

/* A full table that loses a key for each one it gains is hashed anew every time. One that grows has paid for its memory. */
static inline void charge_rehash(int slots, int keys) {
  if (l_unlikely(slots > 8 * FREE_STEPS && keys <= slots)) charge_rarely((size_t)slots * 3 * VALUE);
}

/* A pass over bytes at the speed of memory. */
static inline void charge_search(size_t bytes) {
  if (l_unlikely(bytes > 256)) charge_rarely(bytes / 4);
}

static const char *find_byte(const char *text, char wanted, size_t length) {
  const char *found = memchr(text, wanted, length);
  charge_search(found != NULL ? (size_t)(found - text) : length);
  return found;
}

static void charge_numeral(size_t bytes) {
  if (bytes > 4) charge(bytes * VALUE);
}

/* The C library prints with long arithmetic, the longer the further the number is from 1. */
static void charge_float(double number, int digits) {
  int exponent = 0;
  if (isfinite(number)) frexp(number, &exponent);
  charge(4 * INSTRUCTION + (size_t)(exponent < 0 ? -exponent : exponent) * SLOT + (size_t)digits * VALUE);
}

/* The C library takes several instructions' time over this, which bots that build keys from numbers couldn't pay. */
static int write_integer(char *text, lua_Integer number) {
  char digits[20];
  int length = 0, count = 0;
  lua_Unsigned rest = number < 0 ? 0u - (lua_Unsigned)number : (lua_Unsigned)number;
  if (number < 0) text[length++] = '-';
  do digits[count++] = (char)('0' + rest % 10);
  while ((rest /= 10) != 0);
  while (count > 0) text[length++] = digits[--count];
  return length;
}

/* A collection that is forced by the memory limit. A script may chance on one; more are its doing. */
static void charge_emergency(size_t heap_bytes) {
  charge(gauge.has_had_emergency ? 4 * heap_bytes : 100000 * INSTRUCTION);
  gauge.has_had_emergency = 1;
}

/* Strings sort by their bytes, in any locale. */
static int compare_bytes(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t shorter = a_length < b_length ? a_length : b_length;
  int order = memcmp(a, b, shorter);
  charge_search(shorter);
  return order != 0 ? order : (a_length > b_length) - (a_length < b_length);
}

/* The C library takes a step for each bit of the quotient. */
static double charged_fmod(double a, double b) {
  int a_bits = 0, b_bits = 0;
  if (l_unlikely(fabs(a) > fabs(b) * 65536) && isfinite(a) && b != 0) {
    frexp(a, &a_bits);
    frexp(b, &b_bits);
    charge((size_t)(a_bits - b_bits) * VALUE);
  }
  return fmod(a, b);
}

#define fmod charged_fmod
#define pow cabinet_pow
