// Enough JSON to read Cabinet's lines. A value is a pointer into its line, or NULL if there is none.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Reads a line of any length over the one before, which may be NULL. False at the end of input.
static inline bool json_read(char **line) {
    size_t length = 0;
    for (size_t room = 1 << 16; (*line = realloc(*line, room)); room *= 2) {
        if (!fgets(*line + length, (int)(room - length), stdin)) break;
        length += strlen(*line + length);
        if ((*line)[length - 1] == '\n') return true;
    }
    return false;
}

// The comma, colon or closing bracket that follows a value.
static inline const char *json_end(const char *value) {
    for (int depth = 0; *value; value++) {
        if (*value == '"') {
            while (*++value != '"') value += *value == '\\';
        } else if (*value == '{' || *value == '[') {
            depth++;
        } else if (*value == '}' || *value == ']') {
            if (depth-- == 0) break;
        } else if (depth == 0 && (*value == ',' || *value == ':')) {
            break;
        }
    }
    return value;
}

static inline bool json_is(const char *string, const char *text) {
    size_t length = strlen(text);
    return string && *string == '"' && strncmp(string + 1, text, length) == 0 && string[length + 1] == '"';
}

// The first item of a list.
static inline const char *json_first(const char *list) {
    return list && (*list == '[' || *list == '{') && list[1] != ']' && list[1] != '}' ? list + 1 : NULL;
}

// The item after this one.
static inline const char *json_next(const char *item) {
    const char *end = json_end(item);
    return *end == ',' || *end == ':' ? end + 1 : NULL;
}

static inline const char *json_get(const char *object, const char *key) {
    for (const char *name = json_first(object); name; name = json_next(json_next(name))) {
        if (json_is(name, key)) return json_next(name);
    }
    return NULL;
}

static inline double json_number(const char *number) {
    return number ? strtod(number, NULL) : 0;
}

// Copies a string that has no escapes, such as a button's name.
static inline char *json_text(const char *string) {
    size_t length = strcspn(string + 1, "\"");
    return memcpy(calloc(length + 1, 1), string + 1, length);
}
