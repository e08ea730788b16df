package answers

import (
	"maps"
	"slices"

	"rungcheck/typed"
)

// SellersCopy returns, as YAML, only what the result for these products rests on. It scores
// as the whole file does, and has no figures from the plan, no replies, no comments and
// nothing that earns nothing.
func (c *Checked) SellersCopy(productIDs []string) string {
	file := &File{}
	file.Add(Head, c.head)
	for _, name := range slices.Sorted(maps.Keys(c.Fields)) {
		file.Add(ToolFields, c.Fields[name].entry)
	}

	for _, p := range c.promises {
		ids := slices.DeleteFunc(slices.Clone(productIDs), func(id string) bool { return !c.applies(p, id) })
		if len(ids) == 0 {
			continue
		}
		entry := maps.Clone(p.entry)
		if p.scope.all {
			file.Add(p.topic.section, entry)
			c.addEmptyExceptions(file, p.topic, productIDs)
		} else {
			entry[KeyProducts] = Value{Text: typed.JoinList(ids)}
			file.Add(p.topic.section, entry)
		}
	}
	if !c.Plan.Blocks() { // it caps the rung
		file.Add(OwnPlan, Entry{KeyGovernanceMode: {Text: string(c.Plan.Mode)}})
	}
	var w yamlWriter
	return w.file(file, Guide{})
}

// addEmptyExceptions keeps the products whose own entry earns nothing out of a general term.
func (c *Checked) addEmptyExceptions(file *File, about topic, productIDs []string) {
	var ids []string
	for _, id := range productIDs {
		hasTerm := func(p *promise) bool { return p.topic == about && p.scope.ids[id] }
		if c.excepted[exception{id, about}] && !slices.ContainsFunc(c.promises, hasTerm) {
			ids = append(ids, id)
		}
	}
	for some := range slices.Chunk(ids, MaxEntries) {
		entry := Blank(about.section, about.action)
		entry[KeyProducts] = Value{Text: typed.JoinList(some)}
		file.Add(about.section, entry)
	}
}
