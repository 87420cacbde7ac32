// Package journal is the append-only file that holds all of one run.
//
// A record is a line of five fields, separated by tabs:
//
//	checksum  kind  milliseconds  "key"  payload
//
// The checksum is the CRC-32C of the rest of the line. The payload is a value
// in its stored form, or @ and the SHA-256 of a file in blobs/ that holds it.
// Opening a run reads only the first four fields, so a replay decodes just the
// payloads that it needs.
package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"ax/dsl/value"
)

// Format is the version of the file, kept in its first record.
const Format = 1

// Kind says what a record is.
type Kind string

// The kinds of record.
const (
	Header   Kind = "run"      // how the run was started
	Session  Kind = "session"  // a process took the run
	Source   Kind = "source"   // a playbook's text
	Start    Kind = "start"    // the request of an effect that is about to change the world
	Request  Kind = "request"  // the request of an effect that changed nothing
	Process  Kind = "process"  // a process that an effect started
	Result   Kind = "result"   // the outcome of an effect or a question
	Question Kind = "question" // put to a person
	Timer    Kind = "timer"    // when a sleep ends
	Decision Kind = "decision" // something that depended on timing
	Object   Kind = "object"   // a value under its hash, such as a part of a conversation
	Event    Kind = "event"    // an entry of the timeline
	Permit   Kind = "permit"   // a call was allowed, refused or put to a person
	Files    Kind = "files"    // what undo needs: the states of files before and after their changes
	End      Kind = "end"      // how a session ended
)

const (
	fileName   = "journal"
	blobFolder = "blobs"
	// blobSize is the size from which a payload gets a file of its own.
	blobSize = 256 << 10
)

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// Record is one line of a journal.
type Record struct {
	Kind Kind
	Key  string
	Time time.Time

	payload []byte
	dir     string
}

// Hash names content.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Value decodes the payload.
func (r *Record) Value() (any, error) {
	data := r.payload
	if hash, inBlob := bytes.CutPrefix(data, []byte("@")); inBlob {
		var err error
		if data, err = ReadBlob(r.dir, string(hash)); err != nil {
			return nil, err
		}
	}
	return value.Decode(data)
}

// Into decodes the payload into a Go variable.
func (r *Record) Into(target any) error {
	v, err := r.Value()
	if err == nil {
		err = value.Into(v, target)
	}
	if err != nil {
		return fmt.Errorf("the journal's %s record for %q cannot be read: %w", r.Kind, r.Key, err)
	}
	return nil
}

// ReadBlob returns the content that the run in dir stored under hash.
func ReadBlob(dir, hash string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(dir, blobFolder, hash))
	if err == nil && Hash(data) != hash {
		return nil, errors.New("the stored value " + hash + " is damaged")
	}
	return data, err
}

const checksumWidth = 8

func appendLine(line []byte, kind Kind, key string, payload []byte) []byte {
	start := len(line)
	line = append(line, "00000000\t"...)
	line = append(append(line, kind...), '\t')
	line = append(strconv.AppendInt(line, time.Now().UnixMilli(), 10), '\t')
	line = append(strconv.AppendQuote(line, key), '\t')
	line = append(line, payload...)
	writeChecksum(line[start:start+checksumWidth], line[start+checksumWidth:])
	return append(line, '\n')
}

func writeChecksum(dst, rest []byte) {
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], crc32.Checksum(rest, castagnoli()))
	hex.Encode(dst, sum[:])
}

func parseLine(line []byte, dir string) (Record, bool) {
	var sum [checksumWidth]byte
	if len(line) <= checksumWidth {
		return Record{}, false
	}
	if writeChecksum(sum[:], line[checksumWidth:]); !bytes.HasPrefix(line, sum[:]) {
		return Record{}, false
	}
	tab := []byte("\t")
	kind, rest, _ := bytes.Cut(line[checksumWidth+1:], tab)
	stamp, rest, _ := bytes.Cut(rest, tab)
	quoted, payload, _ := bytes.Cut(rest, tab)
	milliseconds, timeErr := strconv.ParseInt(string(stamp), 10, 64)
	key, keyErr := strconv.Unquote(string(quoted))
	return Record{Kind(kind), key, time.UnixMilli(milliseconds), payload, dir}, timeErr == nil && keyErr == nil
}
