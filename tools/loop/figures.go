package loop

import (
	"context"
	"slices"

	"ax/internal/figure"
	"ax/tools"
)

type figuresArgs struct {
	Text    string `json:"text"`
	Sources []any  `json:"sources"`
}

type figuresResult struct {
	Figures []string `json:"figures"`
}

func unsourcedFigures(_ context.Context, _ *tools.Call, args figuresArgs) (*figuresResult, error) {
	var result figuresResult
	known, scales := figure.Gather(args.Sources), figure.Scales(args.Text)
	for _, f := range figure.Find(args.Text) {
		if f.Stated && !known.Accounts(f, scales) && !slices.Contains(result.Figures, f.Text) {
			result.Figures = append(result.Figures, f.Text)
		}
	}
	return &result, nil
}
