import java.util.ArrayList;
import java.util.List;

/** Enough JSON to read Cabinet's lines. A value is its own text, and one that is absent is `null` in JSON. */
public final class Json {
    private static final Json NULL = new Json("null");

    private final String text;
    private List<Json> parts;

    public Json(String text) {
        this.text = text;
    }

    public Json get(String key) {
        for (int index = 0; text.startsWith("{") && index < size(); index += 2) {
            if (get(index).is(key)) return get(index + 1);
        }
        return NULL;
    }

    public Json get(int index) {
        return index < size() ? parts().get(index) : NULL;
    }

    public int size() {
        return parts().size();
    }

    public double number() {
        return Double.parseDouble(text);
    }

    public boolean isTrue() {
        return text.equals("true");
    }

    public boolean isNull() {
        return text.equals("null");
    }

    /** Whether it is this string. */
    public boolean is(String word) {
        return text.equals('"' + word + '"');
    }

    @Override
    public String toString() {
        return text;
    }

    /** A list's items, or an object's keys and values in turns. */
    private List<Json> parts() {
        if (parts != null) return parts;
        parts = new ArrayList<>();
        boolean isQuoted = false;
        for (int at = 0, start = 1, depth = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            if (letter == '\\') at++;
            else if (letter == '"') isQuoted = !isQuoted;
            if (isQuoted) continue;
            if (depth == 1 && ",:]}".indexOf(letter) >= 0 && at > start) {
                parts.add(new Json(text.substring(start, at)));
                start = at + 1;
            }
            if (letter == '[' || letter == '{') depth++;
            else if (letter == ']' || letter == '}') depth--;
        }
        return parts;
    }
}
