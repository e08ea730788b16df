package a2aclient

import (
	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/wire"
)

type request[Params any] struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int64  `json:"id"`
	Method  string `json:"method"`
	Params  Params `json:"params"`
}

func encodeRequest[Params any](id int64, method string, params Params) []byte {
	return wire.Encode(request[Params]{JSONRPC: "2.0", ID: id, Method: method, Params: params})
}

// invocation is the data part that names an AdCP task.
type invocation struct {
	Skill      string         `json:"skill"`
	Input      jsontext.Value `json:"input"`
	Parameters jsontext.Value `json:"parameters,omitzero"`
}

func requestV1(id int64, tenant, task string, arguments jsontext.Value) []byte {
	part := a2a.NewDataPart(wire.Encode(invocation{Skill: task, Input: arguments}))
	params := a2a.SendMessageRequest{Tenant: tenant, Message: a2a.NewMessage(a2a.MessageRoleUser, part)}
	return encodeRequest(id, evidence.MethodSendV1, params)
}

// The 0.3 types are our own, because a2a-go's would link its server and client into the program.
type (
	paramsV03 struct {
		Message       messageV03       `json:"message"`
		Configuration configurationV03 `json:"configuration"`
	}
	messageV03 struct {
		Kind  string    `json:"kind"`
		ID    string    `json:"messageId"`
		Role  string    `json:"role"`
		Parts []partV03 `json:"parts"`
	}
	partV03 struct {
		Kind string     `json:"kind"`
		Data invocation `json:"data"`
	}
	configurationV03 struct {
		Blocking    bool     `json:"blocking"`
		OutputModes []string `json:"acceptedOutputModes"`
	}
)

func requestV03(id int64, task string, arguments jsontext.Value) []byte {
	// Some 0.3 servers read "input", and others "parameters".
	part := partV03{Kind: "data", Data: invocation{Skill: task, Input: arguments, Parameters: arguments}}
	return encodeRequest(id, evidence.MethodSendV03, paramsV03{
		Message:       messageV03{Kind: "message", ID: a2a.NewMessageID(), Role: "user", Parts: []partV03{part}},
		Configuration: configurationV03{Blocking: true, OutputModes: []string{"application/json", "text/plain"}},
	})
}
