package umatobi;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A value of the protocol: an object, a list, a string, a number, a truth value or null. */
public final class Json {
    private final Map<String, Json> fields = new LinkedHashMap<>();
    private final List<Json> items = new ArrayList<>();
    private final String line;
    private final int start;
    private int end;
    private String string;

    /** Reads the JSON that umatobi sends, which is always valid. */
    public static Json parse(String line) {
        return new Json(line, 0);
    }

    public boolean has(String key) {
        return fields.containsKey(key);
    }

    public Json get(String key) {
        if (!has(key)) throw new IllegalArgumentException("there is no key " + key + " among " + fields.keySet());
        return fields.get(key);
    }

    public Json get(int index) {
        return items.get(index);
    }

    /** The length of a list. */
    public int size() {
        return items.size();
    }

    public List<Json> asList() {
        return items;
    }

    public int asInt() {
        return Integer.parseInt(toString());
    }

    public long asLong() {
        return Long.parseLong(toString());
    }

    public double asDouble() {
        return Double.parseDouble(toString());
    }

    public boolean asBoolean() {
        return toString().equals("true");
    }

    public boolean isNull() {
        return toString().equals("null");
    }

    /** A string without its quotes, or any other value as JSON. */
    public String asString() {
        return string != null ? string : toString();
    }

    @Override
    public String toString() {
        return line.substring(start, end);
    }

    /** Reads the first value from this place on, and leaves {@code end} just after it. */
    private Json(String line, int from) {
        this.line = line;
        end = from;
        char first = skipSeparators();
        start = end++;
        if (first == '"') {
            readString();
        } else if (first == '[') {
            while (skipSeparators() != ']') items.add(readValue());
            end++;
        } else if (first == '{') {
            while (skipSeparators() != '}') fields.put(readValue().string, readValue());
            end++;
        } else {
            while (end < line.length() && ",]} ".indexOf(line.charAt(end)) < 0) end++;
        }
    }

    private char skipSeparators() {
        while (",: \t\r\n".indexOf(line.charAt(end)) >= 0) end++;
        return line.charAt(end);
    }

    private Json readValue() {
        Json value = new Json(line, end);
        end = value.end;
        return value;
    }

    private void readString() {
        StringBuilder text = new StringBuilder();
        for (char next = line.charAt(end++); next != '"'; next = line.charAt(end++)) {
            text.append(next == '\\' ? readEscape() : next);
        }
        string = text.toString();
    }

    private char readEscape() {
        char kind = line.charAt(end++);
        if (kind != 'u') return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(kind));
        end += 4;
        return (char) Integer.parseInt(line.substring(end - 4, end), 16);
    }
}
