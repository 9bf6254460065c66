/* What Cabinet adds to each Lua state. It starts as zeros. */

enum {
  SIZE_STEP = 8,
  LARGEST_SPARE = 512,
  MOST_SHAPES = 255,
  MOST_SHAPED_KEYS = 32,
};

/* A sequence of keys that maps have begun with. Shapes form a tree, linked by index; 0 is none. */
typedef struct Shape {
  struct TString *last_key;
  /* A table with those keys, each holding its position. It is made when a map ends here. */
  struct Table *pattern;
  uint8_t first_child, next_sibling;
  /* Whether the last key's value is nil, which leaves it out of the table. */
  uint8_t is_nil;
} Shape;

typedef struct CabinetState {
  /* heap.h */
  void *spares[LARGEST_SPARE / SIZE_STEP + 1];
  size_t spare_bytes;
  /* keys.h */
  unsigned int last_id;
  /* returns.h */
  struct Proto *returned_from;
  const void *returned_at;
  /* decode.h: `anchors` keeps the shapes' keys and patterns from being collected. */
  struct Table *anchors;
  uint8_t shape_count, shapes_by_size[MOST_SHAPED_KEYS + 1];
  Shape shapes[MOST_SHAPES + 1];
} CabinetState;
