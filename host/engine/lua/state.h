/* What Cabinet adds to each Lua state. It starts as zeros. */

enum { LAYOUT_SLOTS = 32, MOST_PROBES = 4, STRING_SLOTS = 32 };

typedef struct CachedString {
  /* As it is packed, and then zeros. */
  uint64_t packed[2];
  struct TString *string;
} CachedString;

typedef struct CabinetState {
  /* heap.h */
  int weak_passes;
  /* keys.h */
  unsigned int last_id;
  /* returns.h */
  struct Proto *returned_from;
  const void *returned_at;
  /* Its keys are kept for good: the layouts' keys, and the C functions that have been numbered. */
  struct Table *anchors;
  /* decode.h */
  int is_decoding, anchored_keys;
  struct Layout *layouts[LAYOUT_SLOTS + MOST_PROBES];
  CachedString strings[STRING_SLOTS];
  /* lock.h */
  unsigned int last_locked;
  int *has_refused_change;
  /* game.h: what was made at load, and the restored state, each by its number. */
  struct Table *constants, *objects;
  int is_game;
  size_t collect_at;
  /* What was there before the call, and so is left out of its limit. */
  size_t uncounted_bytes;
  void *random;
} CabinetState;

#define mark_own_objects(g)                 \
  markobjectN(g, (g)->cabinet.anchors);     \
  markobjectN(g, (g)->cabinet.constants);   \
  markobjectN(g, (g)->cabinet.objects);     \
  for (int slot = 0; slot < STRING_SLOTS; slot++) markobjectN(g, (g)->cabinet.strings[slot].string)

struct global_State;
static void release_caches(struct global_State *g);
