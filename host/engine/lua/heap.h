/* A state's allocator. It charges for each byte, and keeps small blocks to use again, since every
** think allocates much what the one before left behind. */

enum { MOST_SPARE_BYTES = 256 * 1024 };

static inline size_t size_class(size_t bytes) { return (bytes + SIZE_STEP - 1) / SIZE_STEP; }

static inline size_t block_size(size_t bytes) {
  return bytes <= LARGEST_SPARE ? size_class(bytes) * SIZE_STEP : bytes;
}

static inline void *take_block(global_State *g, size_t bytes) {
  void *block = bytes <= LARGEST_SPARE ? g->cabinet.spares[size_class(bytes)] : NULL;
  if (block == NULL) return g->frealloc(g->ud, NULL, 0, block_size(bytes));
  g->cabinet.spares[size_class(bytes)] = *(void **)block;
  g->cabinet.spare_bytes -= block_size(bytes);
  return block;
}

static inline void give_block(global_State *g, void *block, size_t bytes) {
  if (bytes <= LARGEST_SPARE && g->cabinet.spare_bytes < MOST_SPARE_BYTES) {
    *(void **)block = g->cabinet.spares[size_class(bytes)];
    g->cabinet.spares[size_class(bytes)] = block;
    g->cabinet.spare_bytes += block_size(bytes);
  } else {
    g->frealloc(g->ud, block, block_size(bytes), 0);
  }
}

/* As `lua_Alloc`. */
static inline void *reallocate(global_State *g, void *block, size_t old_size, size_t new_size) {
  void *moved = NULL;
  if (block != NULL && old_size > LARGEST_SPARE && new_size > LARGEST_SPARE) {
    moved = g->frealloc(g->ud, block, old_size, new_size);
    block = NULL;
  } else if (new_size > 0) {
    moved = take_block(g, new_size);
  }
  if (new_size > 0 && moved == NULL) return NULL;
  if (block != NULL) {
    if (moved != NULL) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    give_block(g, block, old_size);
  }
  charge(new_size);
  return moved;
}

static void release_spares(global_State *g) {
  for (size_t bytes = SIZE_STEP; bytes <= LARGEST_SPARE; bytes += SIZE_STEP) {
    while (g->cabinet.spares[size_class(bytes)] != NULL) g->frealloc(g->ud, take_block(g, bytes), bytes, 0);
  }
}
