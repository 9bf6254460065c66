// Standard output is for Cabinet alone, so print with log.Println.
package main

import (
	"encoding/json"
	"log"
	"math/rand"
	"os"
)

type object = map[string]any

// A message has the fields of all of Cabinet's lines.
type message struct {
	Type    string
	ID      int
	Seed    int64
	Actions [][]string
	View    object
	Answers []json.RawMessage
}

var input, output = json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)

func receive() (next message) {
	if input.Decode(&next) != nil {
		os.Exit(0)
	}
	return next
}

func send(line object) {
	if err := output.Encode(line); err != nil {
		log.Fatal(err)
	}
}

// ask puts a query to the game, such as object{"name": "path", "x": 3, "y": 4}. `cabinet list GAME` shows its queries.
func ask(query object, answer any) {
	send(object{"type": "ask", "queries": []object{query}})
	if err := json.Unmarshal(receive().Answers[0], answer); err != nil {
		log.Fatal(err)
	}
}

// think is called before each decision, with what this seat can see. It gives the buttons to hold until the next one.
func think(view object, actions [][]string, random *rand.Rand) []string {
	if view["tick"] == 0.0 {
		log.Println("round", view["round"], "in seat", view["seat"])
	}
	var isSafe []bool
	ask(object{"name": "@action_mask"}, &isSafe)
	for _, index := range random.Perm(len(actions)) {
		if isSafe[index] {
			return actions[index]
		}
	}
	return nil
}

func main() {
	log.SetFlags(0)
	hello := receive()
	random := rand.New(rand.NewSource(hello.Seed))
	send(object{"type": "ready"})
	for {
		if next := receive(); next.Type == "think" {
			send(object{"type": "act", "id": next.ID, "buttons": think(next.View, hello.Actions, random)})
		}
	}
}
