package model

import (
	"context"
	"math"

	"ax/tools"
)

type infoArgs struct {
	Model string `json:"model,omitempty" doc:"PROVIDER/MODEL; else the configured one"`
}

type infoResult struct {
	Model      string  `json:"model" doc:"PROVIDER/MODEL"`
	Window     int     `json:"window" doc:"In tokens, from the configuration or else the server; 0 if neither says"`
	CallsTools bool    `json:"calls_tools" doc:"False if it is known to have no tool calls of its own"`
	Thinks     bool    `json:"thinks"`
	Billions   float64 `json:"billions" doc:"Its number of parameters; 0 if the server does not say"`
}

func (m *Models) infoTool() *tools.Tool {
	return tools.New(tools.Spec{
		Name: "model_info", Bucket: "engine", Effect: tools.Read,
		Description: "Tell which model a name means, and what it can do. It runs no model.",
	}, func(ctx context.Context, _ *tools.Call, args infoArgs) (*infoResult, error) {
		t, err := m.find(ctx, args.Model)
		if err != nil {
			return nil, err
		}
		return &infoResult{t.name, t.model.Window, t.callsTools(), t.model.Thinks, math.Round(float64(t.model.Parameters)/1e7) / 100}, nil
	})
}
