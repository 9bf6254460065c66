// Standard output is for Cabinet alone, so print with System.err.println.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class Bot {
    static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

    /** Called before each decision, with what this seat can see. Gives the buttons to hold until the next one. */
    static Json think(Json view, Json actions, Random random) throws IOException {
        if (view.get("tick").number() == 0) {
            System.err.println("round " + view.get("round") + " in seat " + view.get("seat"));
        }
        Json isSafe = ask("{\"name\": \"@action_mask\"}");
        List<Json> safe = new ArrayList<>();
        for (int index = 0; index < actions.size(); index++) {
            if (isSafe.get(index).isTrue()) safe.add(actions.get(index));
        }
        return safe.get(random.nextInt(safe.size()));
    }

    /** Puts a query to the game, such as {"name": "path", "x": 3, "y": 4}. `cabinet list GAME` shows its queries. */
    static Json ask(String query) throws IOException {
        System.out.println("{\"type\": \"ask\", \"queries\": [" + query + "]}");
        return receive().get("answers").get(0);
    }

    static Json receive() throws IOException {
        String line = INPUT.readLine();
        if (line == null) System.exit(0);
        return new Json(line);
    }

    public static void main(String[] arguments) throws IOException {
        Json hello = receive();
        Random random = new Random((long) hello.get("seed").number());
        System.out.println("{\"type\": \"ready\"}");
        while (true) {
            Json message = receive();
            if (!message.get("type").is("think")) continue;
            Json buttons = think(message.get("view"), hello.get("actions"), random);
            System.out.println("{\"type\": \"act\", \"id\": " + message.get("id") + ", \"buttons\": " + buttons + "}");
        }
    }
}
