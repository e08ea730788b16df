package command

import (
	"maps"

	"rungcheck/cmd/internal/planner"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// planReader is the terminal's reader for a plan, where a seller's settings are columns and not flags.
func planReader() wording.Reader {
	reader := maps.Clone(terminal)
	maps.Copy(reader, wording.Reader{
		wording.Answers:  "this seller's answers file",
		wording.Brief:    "the brief column",
		wording.Budget:   "the budget column",
		wording.Products: "the products column",

		rungs.AdviseToken: "ask the seller for a token, put it in an environment variable, " +
			"and name that in the token_env column",
		rungs.AdviseBasic:        "fill in the columns basic_user and basic_password_env",
		rungs.AdviseOAuth:        "fill in the columns oauth_client_id and oauth_secret_env",
		rungs.AdviseHeader:       "send what the seller gives you with 'Name: env:VARIABLE' in the header column",
		rungs.AdviseTenant:       "put what its tools start with in the tenant column",
		rungs.AdviseAccount:      "say whom you buy for, in the columns brand and operator, or account",
		rungs.AdviseSaving:       "keep the exchange with --out FOLDER",
		rungs.AdviseCertificate:  "name it and its key in the columns client_cert and client_key",
		rungs.AdviseTokenAddress: "put that in the oauth_token_url column",
		rungs.AdviseLogin:        "write yes in the login column, to sign in through your browser",
		rungs.AdviseClientID:     "write yes in the login column, and that id in oauth_client_id",

		answers.StartAfresh: "delete it, and the next run with --out writes a new one",
		planner.GiveKey:     "run the plan from its own file, with --out naming this folder",
	})
	return reader
}
