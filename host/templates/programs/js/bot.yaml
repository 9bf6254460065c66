# A bot in JavaScript that presses buttons at random.
run: [node, bot.js]
