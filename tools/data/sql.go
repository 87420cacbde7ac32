package data

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/suggest"
	"ax/internal/table"
	"ax/tools"
)

type sqlArgs struct {
	Query  string    `json:"query" doc:"SQLite's dialect; a sheet is 'book.xlsx#Sheet'"`
	Path   string    `json:"path,omitempty" path:"read" doc:"a database or workbook whose tables the query names"`
	Tables value.Map `json:"tables,omitempty" doc:"{name: a path, rows or {path, sheet}}"`
	Params any       `json:"params,omitempty" doc:"a list for ?, or a map for :name"`
	delivery
}

// session is one query and the tables that it has needed so far.
type session struct {
	sqlArgs
	statement
	call    *tools.Call
	db      *table.Database
	image   []byte   // Path's content, unless it is a database
	known   []string // the tables' names, to suggest
	columns []string // likewise
	loaded  []string
	files   []string
	notes   []string
}

func queriedPaths(args value.Map) []tools.PathUse {
	s, _ := readStatement(value.Field[string](args, "query"))
	return pathsOf(slices.Concat(value.Field[value.Map](args, "tables").Values(), value.From(s.named).([]any))...)
}

func query(ctx context.Context, call *tools.Call, args sqlArgs) (*listing, error) {
	statement, err := readStatement(args.Query)
	if err != nil {
		return nil, err
	}
	s := &session{sqlArgs: args, statement: statement, call: call, known: slices.Clone(args.Tables.Keys()), files: []string{args.Path}}
	var found *frame
	if err := bounded(ctx, func(ctx context.Context) (err error) {
		found, err = s.run(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	if extension(args.Output) == "xlsx" {
		found.restoreDates()
	}
	result, err := args.deliver(ctx, call, found, s.files...)
	if err != nil {
		return nil, err
	}
	return &result, nil
}

func (s *session) open(ctx context.Context) (err error) {
	var database []byte
	if s.Path != "" {
		if s.image, err = loadFile(s.call, s.Path); err != nil {
			return err
		}
		if table.IsDatabase(s.image) {
			database, s.image = s.image, nil
		}
	}
	if s.db, err = table.OpenDatabase(ctx, exactEngine(), database); err != nil {
		return err
	}
	names, err := s.db.Tables(ctx)
	if s.known = append(s.known, names...); err != nil {
		s.db.Close()
	}
	return inFile(s.call, s.Path, err)
}

// run lets SQLite say which tables the query needs, and loads each as it is missed.
func (s *session) run(ctx context.Context) (*frame, error) {
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	defer s.db.Close()
	for {
		found := &frame{}
		names, err := s.db.Select(ctx, s.text, parameters(s.Params), func(row []any) error {
			for i, v := range row {
				if f, ok := v.(float64); ok {
					row[i] = tidyNumber(f)
				}
			}
			return found.add(row)
		})
		if err == nil {
			for i, name := range names {
				names[i] = strings.ReplaceAll(name, trueDivision, "/")
			}
			found.names, found.notes = distinctNames(names), s.notes
			return found, nil
		}
		message := sqliteNoise().ReplaceAllString(err.Error(), "")
		missing, isMissing := strings.CutPrefix(message, "no such table: ")
		if !isMissing || slices.Contains(s.loaded, missing) {
			return nil, s.explain(message, err)
		}
		if err := s.provide(ctx, missing); err != nil {
			return nil, err
		}
		s.loaded = append(s.loaded, missing)
	}
}

var sqliteNoise = lazy.Regexp(`^SQL logic error: | \(\d+\)$`)

func (s *session) explain(message string, err error) error {
	switch missing, isColumn := strings.CutPrefix(message, "no such column: "); {
	case isColumn && len(s.columns) > 0:
		name, _, _ := strings.Cut(missing[strings.LastIndex(missing, ".")+1:], " - should")
		return invalid("%s%s", message, suggest.Hint(strings.Trim(name, `"`), s.columns))
	case strings.Contains(message, "not authorized"), slices.ContainsFunc([]string{"delete", "insert", "update"}, func(verb string) bool {
		return strings.HasPrefix(strings.ToLower(message), `near "`+verb+`"`)
	}):
		return invalid("%s", onlySelect)
	case message == err.Error():
		return err
	}
	return invalid("%s", message)
}

// provide loads the table that the query calls name.
func (s *session) provide(ctx context.Context, name string) error {
	var from source
	store := func(t *table.Table) error { return s.store(ctx, name, t) }
	switch index := slices.IndexFunc(s.Tables.Keys(), func(key string) bool { return table.Fold(key) == table.Fold(name) }); {
	case index >= 0:
		var err error
		if from, err = sourceOf(s.Tables.Values()[index]); err != nil {
			return fmt.Errorf("tables: %s: %w", name, err)
		}
	case slices.Contains(s.named, name):
		from = sourceAt(name)
	case hasTableExtension(name):
		return invalid("put a file's name in quotes: FROM '%s'", name)
	case s.image != nil:
		return inFile(s.call, s.Path, s.provideSheet(ctx, name, store))
	default:
		return invalid("no table %q%s: name a file, as in FROM 'sales.csv', or give path or tables", name, suggest.Hint(name, s.known))
	}
	s.files = append(s.files, from.Path)
	return from.with(ctx, s.call, store)
}

// provideSheet takes name for a sheet of Path, or else for the file's one table.
func (s *session) provideSheet(ctx context.Context, name string, store func(*table.Table) error) error {
	t, err := table.Open(ctx, s.Path, s.image, table.Options{Sheet: name})
	stem := strings.TrimSuffix(filepath.Base(s.Path), filepath.Ext(s.Path))
	isFile := strings.EqualFold(name, "data") || table.Fold(name) == table.Fold(stem)
	switch {
	case err != nil && isFile:
		t, err = table.Open(ctx, s.Path, s.image, table.Options{})
	case err == nil && !isFile && len(t.Sheets) == 0:
		err = invalid("no table %q: this file is the table data, or %s", name, table.QuoteName(stem))
	}
	if err != nil {
		return err
	}
	return store(t)
}

func parameters(given any) []any {
	if text, ok := given.(string); ok && strings.IndexAny(text, "[{") == 0 {
		if parsed, err := value.ParseJSON([]byte(text)); err == nil {
			given = parsed
		}
	}
	var bound []any
	switch given := given.(type) {
	case nil:
	case []any:
		for _, v := range given {
			bound = append(bound, storable(v))
		}
	case value.Map:
		for name, v := range given.All() {
			bound = append(bound, sql.Named(strings.TrimLeft(name, ":@$"), storable(v)))
		}
	default:
		bound = []any{storable(given)}
	}
	return bound
}

// restoreDates types the columns whose every value is a date, which SQLite holds as text.
func (f *frame) restoreDates() {
	for column := range f.names {
		dates := make([]any, 0, len(f.rows))
		for _, row := range f.rows {
			text, _ := row[column].(string)
			if row[column] == nil {
				dates = append(dates, nil)
			} else if t, ok := table.ParseDate(text); ok && strings.HasPrefix(text, t.Format(time.DateOnly)) {
				dates = append(dates, t)
			} else {
				break
			}
		}
		for i := 0; len(dates) == len(f.rows) && i < len(dates); i++ {
			f.rows[i][column] = dates[i]
		}
	}
}
