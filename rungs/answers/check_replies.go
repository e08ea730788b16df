package answers

import (
	"rungcheck/typed"
)

func (c *checker) checkReply(r *entryReader) {
	text := r.text(KeyAnswer)
	date, _ := readWord(r, KeyDate, parseDay)
	if text == "" {
		return
	}
	number, err := typed.Count(r.text(KeyNumber))
	if err != nil || number < 1 || number > c.Questions {
		r.mistake(Unreadable, KeyAnswer, "this answer needs the number of its question, from 1 to %d", c.Questions)
		return
	}
	_, answered := c.Replies[number]
	if answered {
		r.mistake(Conflicting, KeyNumber, "question %d is answered twice; keep one answer", number)
		return
	}
	c.Replies[number] = Reply{Text: text, Source: r.text(KeySource), Date: date}
}

func (c *checker) checkField(r *entryReader) {
	name, named := readChoice(r, KeyField, "field", c.ToolFields)
	supported, answered := readWord(r, KeySupported, typed.YesNo)
	from := readProvenance(r)
	if !named || !answered {
		return
	}
	earlier, twice := c.Fields[name]
	if twice {
		r.mistake(Conflicting, KeyField, "%s is also answered in %s; keep one answer",
			name, c.Place(earlier.Source).Message())
	}
	if c.counts(r, from, name) {
		c.Fields[name] = Field{Supported: supported, Source: from.source, entry: r.read}
	}
}
