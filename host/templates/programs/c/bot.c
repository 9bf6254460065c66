// Standard output is for Cabinet alone, so print with fprintf(stderr, ...).

#include <stdio.h>

#include "json.h"

enum { MOST_BUTTONS = 32 };

static char *buttons[MOST_BUTTONS];
static int button_count;

// Asks the game, as in ask("{\"name\":\"path\",\"x\":3,\"y\":4}"). `cabinet list GAME` shows its queries.
// The answer lasts until the next one.
const char *ask(const char *query) {
    static char *line;
    printf("{\"type\":\"ask\",\"queries\":[%s]}\n", query);
    fflush(stdout);
    if (!json_read(&line)) exit(0);
    return json_first(json_get(line, "answers"));
}

// Called before each decision, with what this seat can see. Gives the button to hold until the next one.
static const char *think(const char *view) {
    if (json_number(json_get(view, "tick")) == 0) {
        fprintf(stderr, "round %g in seat %g\n", json_number(json_get(view, "round")),
                json_number(json_get(view, "seat")));
    }
    return buttons[rand() % button_count];
}

static void get_ready(const char *hello) {
    srand((unsigned)json_number(json_get(hello, "seed")));
    const char *name = json_first(json_get(hello, "buttons"));
    for (; name && button_count < MOST_BUTTONS; name = json_next(name)) buttons[button_count++] = json_text(name);
}

int main(void) {
    char *line = NULL;
    while (json_read(&line)) {
        const char *type = json_get(line, "type");
        if (json_is(type, "hello")) {
            get_ready(line);
            puts("{\"type\":\"ready\"}");
        } else if (json_is(type, "think")) {
            const char *button = think(json_get(line, "view"));
            long id = (long)json_number(json_get(line, "id"));
            printf("{\"type\":\"act\",\"id\":%ld,\"buttons\":[\"%s\"]}\n", id, button);
        }
        fflush(stdout);
    }
    free(line);
}
