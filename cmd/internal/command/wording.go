package command

import (
	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/mcpserver"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/recheck"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/sweep"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/live"
	"rungcheck/rungs/request"
	"rungcheck/wording"
)

// terminal words messages for someone at the command line, who knows a setting by
// its flag. No package below this one names a flag or a command.
var terminal = wording.Reader{
	// The settings of a check.
	wording.Answers:    "--answers",
	wording.Brief:      "--brief",
	wording.Budget:     "--budget",
	wording.Governance: "--governance",
	wording.Products:   "--product",
	wording.Timeout:    "--timeout",

	// The settings of a document.
	wording.SeeMore:        "--verbose",
	wording.Format:         "--format",
	wording.Hygiene:        "--hygiene",
	wording.SaveAsEvidence: "use --evidence %s",
	wording.SaveAsExhibit:  "use --exhibit %s",
	wording.SendToFile:     "send it to a file, with -o FILE or > FILE",

	// Advice for a seller that was not scored.
	rungs.AdviseToken: "ask the seller for a token, put it in an environment variable, " +
		"and name that with --token-env NAME",
	rungs.AdviseBasic:        "give --basic-user NAME and --basic-password-env VARIABLE",
	rungs.AdviseOAuth:        "give --oauth-client-id and --oauth-secret-env",
	rungs.AdviseHeader:       "send what the seller gives you with --header 'Name: env:VARIABLE'",
	rungs.AdviseTenant:       "add --header 'x-adcp-tenant: NAME', with what its tools start with",
	rungs.AdviseAccount:      "say whom you buy for, with --brand DOMAIN and --operator DOMAIN, or --account ID",
	rungs.AdviseNewAccount:   "add --allow-new-account to let it open an account",
	rungs.AdviseCertificate:  "give it with --client-cert FILE and --client-key FILE",
	rungs.AdviseTokenAddress: "give that with --oauth-token-url URL",
	rungs.AdviseLogin:        "add --login to sign in through your browser",
	rungs.AdviseClientID:     "add --login --oauth-client-id ID",
	rungs.AdviseSaving:       "save the exchange with --evidence FILE.har",
	rungs.AdvisePrivate:      "add --allow-private",
	rungs.AdviseCA:           "name that with --ca-file",
	rungs.AdviseWaiting:      "allow more time with --timeout",

	// Advice about files and folders.
	rungs.AdviseScorecard: "save one with --format json",
	evidence.HowToSave:    "save one with `rungcheck probe URL --evidence FILE.har`",
	answers.StartAfresh:   "write a new one with `rungcheck answers FILE.har`",
	exhibit.MakeOne:       "make an exhibit with --exhibit FILE.zip",
	exhibit.SeeChanges:    "see `rungcheck verify`",
	exhibit.GiveID:        "give the one in the contract with --id",
	plandir.AnotherFolder: "name another folder with --out",
	plandir.MakeOne:       "make one with: rungcheck plan FILE --out FOLDER",
	sweep.AnotherFolder:   "name another folder with --out",
	sweep.Setting:         "--%s %s",

	// Advice on a recheck.
	recheck.GiveAddress:     "put the seller's address after the exhibit's name",
	recheck.GiveCredentials: "put the seller's address after the exhibit's name, with --token-env or the like",

	// Advice on a diff or a history.
	saved.SaveSomething:   "save one with probe --evidence, --exhibit or --format json",
	saved.TakeAsOneSeller: "add --same-seller",
	saved.AsOneSeller:     "--same-seller",
	saved.UseHistory:      "use history for",
	saved.MakeSweep:       "make one with: rungcheck sweep SOURCE --out %s",

	// Advice on live buys, and on one request.
	live.HowToSave:        "save it with `rungcheck buys URL --evidence FILE.har`",
	live.AccountSetting:   "--account",
	request.GiveThreshold: "--threshold, or in the plan of --answers",
	request.GiveBudget:    "--budget",

	// What a buying agent passes on to whoever starts the MCP server.
	mcpserver.AllowPrivate: "--allow-private",
	mcpserver.SellerList:   "the server's seller list (--sellers)",
}
