# A bot in Java that takes any safe action.
build: [javac, -encoding, UTF-8, Bot.java, Json.java]
run: [java, Bot]
