/* Where a script last returned to the host, so that a wrong answer is blamed on its line. */

static inline void note_return(global_State *g, Proto *function, const Instruction *pc) {
  g->cabinet.returned_from = function;
  g->cabinet.returned_at = pc;
}

static void forget_dead_return(global_State *g) {
  if (g->cabinet.returned_from != NULL && iswhite(g->cabinet.returned_from)) g->cabinet.returned_from = NULL;
}

/* Gives the name of the chunk, or NULL. It lasts until the script runs again. */
const char *cabinet_last_return(lua_State *L, int *line) {
  const Proto *function = G(L)->cabinet.returned_from;
  if (function == NULL || function->source == NULL) return NULL;
  *line = luaG_getfuncline(function, pcRel((const Instruction *)G(L)->cabinet.returned_at, function));
  return getstr(function->source);
}
