package files

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"strings"

	"ax/tools"
)

type hashArgs struct {
	Path      string `json:"path" path:"read"`
	Algorithm string `json:"algorithm,omitempty" enum:"sha256,sha512,sha1,md5,crc32"`
	Expected  string `json:"expected,omitempty" doc:"a checksum to compare with"`
}

type hashResult struct {
	Algorithm string `json:"algorithm"`
	Hash      string `json:"hash"`
	Bytes     int64  `json:"bytes"`
	Matches   *bool  `json:"matches,omitempty"`
}

func hashFile(ctx context.Context, call *tools.Call, args hashArgs) (*hashResult, error) {
	expected := strings.ToLower(strings.TrimSpace(args.Expected))
	byLength := map[int]string{128: "sha512", 40: "sha1", 32: "md5", 8: "crc32"}
	result := &hashResult{Algorithm: cmp.Or(args.Algorithm, byLength[len(expected)], "sha256")}
	sum := map[string]func() hash.Hash{
		"sha256": sha256.New, "sha512": sha512.New, "sha1": sha1.New, "md5": md5.New, "crc32": func() hash.Hash { return crc32.NewIEEE() },
	}[result.Algorithm]()
	var err error
	if result.Bytes, err = pour(ctx, call, sum, args.Path); err != nil {
		return nil, err
	}
	if result.Hash = hex.EncodeToString(sum.Sum(nil)); expected != "" {
		result.Matches = new(result.Hash == expected)
	}
	return result, nil
}
