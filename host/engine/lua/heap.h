/* The states' memory. Each byte is charged for, up to a limit. A thread keeps small blocks to use
** again, since every think allocates much what the one before left behind. */

enum {
  MEMORY_LIMIT = 64 << 20,
  SIZE_STEP = 8,
  LARGEST_SPARE = 512,
  MOST_SPARE_BYTES = 512 << 10,
  /* Lua follows a chain of weak keys one link in each pass, where no budget reaches. After so many
  ** it keeps the remaining values, until the next collection. */
  MOST_WEAK_PASSES = 8,
};

/* The host's allocator, in heap.rs. */
void *cabinet_allocate(size_t bytes);
void *cabinet_reallocate(void *block, size_t old_bytes, size_t new_bytes);
void cabinet_free(void *block, size_t bytes);

static THREAD_LOCAL struct {
  void *by_size[LARGEST_SPARE / SIZE_STEP + 1];
  size_t bytes;
} spares;

static inline size_t size_class(size_t bytes) { return (bytes + SIZE_STEP - 1) / SIZE_STEP; }

static HOT void *take_block(size_t bytes) {
  if (bytes > LARGEST_SPARE) return cabinet_allocate(bytes);
  size_t class = size_class(bytes);
  void *block = spares.by_size[class];
  if (l_unlikely(block == NULL)) return cabinet_allocate(class * SIZE_STEP);
  spares.by_size[class] = *(void **)block;
  spares.bytes -= class * SIZE_STEP;
  return block;
}

static HOT void give_block(void *block, size_t bytes) {
  size_t class = size_class(bytes);
  if (l_likely(bytes <= LARGEST_SPARE && spares.bytes < MOST_SPARE_BYTES)) {
    *(void **)block = spares.by_size[class];
    spares.by_size[class] = block;
    spares.bytes += class * SIZE_STEP;
  } else {
    cabinet_free(block, bytes <= LARGEST_SPARE ? class * SIZE_STEP : bytes);
  }
}

static void *move_block(void *block, size_t old_size, size_t new_size) {
  if (old_size > LARGEST_SPARE && new_size > LARGEST_SPARE) return cabinet_reallocate(block, old_size, new_size);
  void *moved = take_block(new_size);
  if (moved != NULL) {
    memcpy(moved, block, old_size < new_size ? old_size : new_size);
    give_block(block, old_size);
  }
  return moved;
}

static inline int is_over_limit(global_State *g, size_t more) {
  return (uint64_t)gettotalbytes(g) + more > MEMORY_LIMIT + (uint64_t)g->cabinet.uncounted_bytes;
}

/* Whether a game needs short strings, call records, more stack or a larger table of strings depends on its earlier calls. */
static inline int is_free_in_game(global_State *g, void *block, size_t bytes) {
  return bytes <= INSTRUCTION || block == g->strt.hash || block == g->mainthread->stack.p;
}

/* As `lua_Alloc`. The decoder looks at the limit itself, once it is done. */
static HOT void *reallocate(global_State *g, void *block, size_t old_size, size_t new_size) {
  if (new_size == 0) {
    if (block != NULL) give_block(block, old_size);
    return NULL;
  }
  if (block == NULL) old_size = 0;
  if (l_unlikely(new_size > old_size && is_over_limit(g, new_size - old_size) && !g->cabinet.is_decoding)) {
    /* A game can't go on from here, since the very byte at which it fails depends on earlier calls. */
    if (g->cabinet.is_game) gauge.fuel = -gauge.reserve - 1, gauge.is_out_of_memory = 1;
    return NULL;
  }
  if (l_likely(!g->cabinet.is_game) || !is_free_in_game(g, block, new_size)) charge(new_size);
  return block == NULL ? take_block(new_size) : move_block(block, old_size, new_size);
}

/* As `luaH_free`, within the collector's loop: nearly all garbage is tables. */
static HOT void free_table(global_State *g, Table *table) {
  size_t node_bytes = isdummy(table) ? 0 : sizeof(Node) << table->lsizenode;
  if (node_bytes > 0) give_block(table->node, node_bytes);
  if (table->array != NULL) {
    size_t bytes = luaH_realasize(table) * sizeof(TValue);
    give_block(table->array, bytes);
    g->GCdebt -= bytes;
  }
  give_block(table, sizeof(Table));
  g->GCdebt -= node_bytes + sizeof(Table);
}

/* Nothing else would, before the thread ends. */
static void release_spares(void) {
  for (size_t bytes = SIZE_STEP; bytes <= LARGEST_SPARE; bytes += SIZE_STEP) {
    while (spares.by_size[size_class(bytes)] != NULL) cabinet_free(take_block(bytes), bytes);
  }
}

/* Finalizers run where they can't be stopped. */
static void refuse_finalizer(lua_State *L, const TValue *metatable) {
  if (ttistable(metatable) && fasttm(L, hvalue(metatable), TM_GC) != NULL) luaL_error(L, "__gc is not available");
}

/* Keeps a key for as long as the state lives, with a number. */
static void anchor(lua_State *L, const TValue *key, lua_Integer number) {
  Table *anchors = G(L)->cabinet.anchors;
  TValue value;
  setivalue(&value, number);
  luaH_set(L, anchors, key, &value);
  luaC_barrierback(L, obj2gco(anchors), key);
}

static const TValue *find_anchor(lua_State *L, const TValue *key) {
  CabinetState *state = &G(L)->cabinet;
  if (state->anchors == NULL) state->anchors = luaH_new(L);
  return luaH_get(state->anchors, key);
}
