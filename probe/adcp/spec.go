package adcp

// These are CommittingTasks, ChangingTasks and Lines, for callers that have yet to move.
var (
	CommittingTools = CommittingTasks()
	ChangingTools   = ChangingTasks()
	KnownLines      = Lines()
)

// SpecArguments is ArgumentsOf, for callers that have yet to move.
func SpecArguments(tool string, line Line) (all, required []string) {
	arguments := ArgumentsOf(tool, line)
	return arguments.Expected, arguments.Required
}
