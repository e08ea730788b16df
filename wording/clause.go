package wording

// Clause undoes Sentence, so that a message can stand inside another again. One that
// was read back from a file keeps the words that it was stored in.
func Clause(sentence Message) Message {
	sentence.sentence = false
	return sentence
}
