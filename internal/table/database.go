package table

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"ax/dsl/value"
)

const longestValue = 64 << 20

// IsDatabase reports whether data is an SQLite file.
func IsDatabase(data []byte) bool {
	return len(data) >= 100 && bytes.HasPrefix(data, []byte("SQLite format 3\x00"))
}

// Database is SQLite in memory. It can reach no file, and outside [Database.Change] it only answers queries.
type Database struct {
	*sql.Conn
	pool     *sql.DB
	changing bool
}

type connector struct{ engine *sqlite.Driver }

func (c connector) Driver() driver.Driver { return c.engine }

// Without _dqs=0, a misspelt "column" would silently be a text.
func (c connector) Connect(context.Context) (driver.Conn, error) {
	return c.engine.Open(":memory:?_dqs=0&_pragma=temp_store(memory)")
}

// OpenDatabase opens a copy of a file's content, or an empty database for nil.
func OpenDatabase(ctx context.Context, engine *sqlite.Driver, image []byte) (*Database, error) {
	d := &Database{pool: sql.OpenDB(connector{engine})}
	var err error
	if d.Conn, err = d.pool.Conn(ctx); err != nil {
		return nil, errors.Join(err, d.pool.Close())
	}
	err = d.Raw(func(conn any) error {
		if image != nil {
			// Memory has no write-ahead log, so the header must not ask for one while it is copied.
			logging := [2]byte(image[18:])
			image[18], image[19] = 1, 1
			defer copy(image[18:], logging[:])
			if err := conn.(interface{ Deserialize([]byte) error }).Deserialize(image); err != nil {
				return err
			}
		}
		return conn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(d.authorize)
	})
	for limit, most := range map[int]int{sqlite3.SQLITE_LIMIT_ATTACHED: 0, sqlite3.SQLITE_LIMIT_LENGTH: longestValue} {
		if err == nil {
			_, err = sqlite.Limit(d.Conn, limit, most)
		}
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Database) authorize(action sqlite.AuthorizerActionCode, first, second, _, _ string) sqlite.AuthorizerReturnCode {
	switch {
	case action == sqlite.AuthAttach, action == sqlite.AuthFunction && strings.EqualFold(second, "load_extension"):
	case d.changing, action == sqlite.AuthSelect, action == sqlite.AuthRead, action == sqlite.AuthFunction, action == sqlite.AuthRecursive,
		action == sqlite.AuthPragma && slices.Contains([]string{"table_info", "table_xinfo", "table_list", "foreign_key_list", "data_version"}, first):
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}

// Change lets work alter the database.
func (d *Database) Change(work func() error) error {
	d.changing = true
	defer func() { d.changing = false }()
	return work()
}

// Close frees the database.
func (d *Database) Close() {
	_ = d.Conn.Close()
	_ = d.pool.Close()
}

// Select passes each row of a query to visit, which may keep it, and returns the columns' names. A blob is hex.
func (d *Database) Select(ctx context.Context, query string, args []any, visit func([]any) error) ([]string, error) {
	// The driver heeds ctx only until the first row, so all the work must come before that.
	query = fmt.Sprintf("WITH ax_result AS MATERIALIZED (SELECT * FROM (%s\n) LIMIT %d) SELECT * FROM ax_result", query, MaxCells+1)
	rows, err := d.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	targets := make([]any, len(names))
	for err == nil && rows.Next() {
		row := make([]any, len(names))
		for i := range row {
			targets[i] = &row[i]
		}
		if err = rows.Scan(targets...); err != nil {
			break
		}
		for i, v := range row {
			if blob, ok := v.([]byte); ok {
				v = hex.EncodeToString(blob)
			}
			row[i] = value.From(v)
		}
		err = visit(row)
	}
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		// SQLite calls a second "a" "a:1".
		if at := strings.LastIndexByte(name, ':'); at > 0 && digitCount(name[at+1:]) > 0 && slices.Contains(names[:i], name[:at]) {
			names[i] = name[:at]
		}
	}
	return names, rows.Err()
}

// Tables lists the tables and views that came with the file.
func (d *Database) Tables(ctx context.Context) (names []string, err error) {
	const query = `SELECT name FROM main.sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'`
	_, err = d.Select(ctx, query, nil, func(row []any) error {
		name, _ := row[0].(string)
		names = append(names, name)
		return nil
	})
	return names, err
}

// QuoteName makes any text an SQL name.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
