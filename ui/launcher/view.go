package launcher

import "slices"

// View is all that the page draws.
type View struct {
	Version int  `json:"version"`
	Look    Look `json:"look"`
	Kind    kind `json:"kind"`
	Turn    int  `json:"turn"`  // when it changes, the page puts Text in the box
	Depth   int  `json:"depth"` // how many screens lie beneath

	Title  string `json:"title"`
	Prompt string `json:"prompt"` // shown in the empty box, or above a form
	Text   string `json:"text"`   // what Rows were found for

	Listing  int      `json:"listing"`  // names these very rows; an action on another listing is refused
	Selected int      `json:"selected"` // the row that is chosen at first, or -1
	Rows     []Row    `json:"rows"`
	Actions  []Action `json:"actions"` // the screen's own

	Widgets []Widget `json:"widgets"`
	Submit  string   `json:"submit"` // what Enter does in a form
	Fields  []Field  `json:"fields"`
	Entries []Entry  `json:"entries"`

	Status string `json:"status"`
	Busy   bool   `json:"busy"`
	Notice string `json:"notice"` // what went wrong
}

type kind string

const (
	listKind  kind = "list"
	splitKind kind = "split" // a list beside the chosen row's preview
	formKind  kind = "form"
	talkKind  kind = "talk" // a transcript above a few rows
	largeKind kind = "large"
)

// Look is how the page is dressed.
type Look struct {
	Theme    string            `json:"theme"`
	Opacity  int               `json:"opacity"`
	Language string            `json:"language"`
	Mac      bool              `json:"mac"`
	Words    map[string]string `json:"words"` // the page's own few, by their English
}

// Row is something to choose.
type Row struct {
	Title     string   `json:"title"`
	Detail    string   `json:"detail,omitempty"`
	Tag       string   `json:"tag,omitempty"`
	Group     string   `json:"group,omitempty"`
	Icon      string   `json:"icon,omitempty"`
	Tone      string   `json:"tone,omitempty"`  // a colour of the theme
	Image     string   `json:"image,omitempty"` // where the page finds picture
	Preview   string   `json:"preview,omitempty"`
	Shape     string   `json:"shape,omitempty"` // chip, answer, or empty for a line
	Favourite bool     `json:"favourite,omitempty"`
	Checked   bool     `json:"checked,omitempty"`
	Actions   []Action `json:"actions"` // Enter does the first

	key     string                           // tells apart rows that look alike
	picture func(whole bool) ([]byte, error) // a thumbnail, or the whole for the preview
}

// Action is something to do with a row or a screen.
type Action struct {
	Label  string `json:"label"`
	Keys   string `json:"keys,omitempty"`
	Danger bool   `json:"danger,omitempty"`

	do func() error
}

func sameRows(a, b []Row) bool {
	return slices.EqualFunc(a, b, func(a, b Row) bool {
		return a.key == b.key && a.Title == b.Title && a.Detail == b.Detail && a.Tag == b.Tag && a.Group == b.Group &&
			a.Favourite == b.Favourite && a.Checked == b.Checked && sameActions(a.Actions, b.Actions)
	})
}

func sameActions(a, b []Action) bool {
	return slices.EqualFunc(a, b, func(a, b Action) bool { return a.Label == b.Label })
}

// Event is what the user did on the page.
type Event struct {
	Do      string            `json:"do"` // type, act, widget, submit, browse or back
	Text    string            `json:"text,omitempty"`
	Turn    int               `json:"turn,omitempty"` // if set, the one in which Text was typed
	Listing int               `json:"listing,omitempty"`
	Row     int               `json:"row,omitempty"` // -1 for the screen itself
	Action  int               `json:"action,omitempty"`
	Name    string            `json:"name,omitempty"` // of a widget or a field
	Values  map[string]string `json:"values,omitempty"`
}
