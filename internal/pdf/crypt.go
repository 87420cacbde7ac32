package pdf

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"errors"
	"slices"
)

// decrypter reads a file that is encrypted, but opens in any viewer without a password.
// The algorithms are those of ISO 32000, 7.6.
type decrypter struct {
	key    []byte
	method name // V2 is RC4
}

const padding = "\x28\xBF\x4E\x5E\x4E\x75\x8A\x41\x64\x00\x4E\x56\xFF\xFA\x01\x08\x2E\x2E\x00\xB6\xD0\x68\x3E\x80\x2F\x0C\xA9\xFE\x64\x53\x69\x7A"

// Encrypted reports whether the file's owner has restricted it.
func (f *File) Encrypted() bool { return f.cipher != nil }

func (f *File) unlock() {
	settings := f.dict(f.trailer["Encrypt"])
	if settings == nil || f.cipher != nil {
		return
	}
	if f.name(settings["Filter"]) != "Standard" {
		f.fail(errors.New("the file is DRM-protected: have it decrypted, then use that copy"))
		return
	}
	d := &decrypter{method: "V2"}
	if f.number(settings["V"]) >= 4 {
		d.method = f.name(f.dict(f.dict(settings["CF"])[f.name(settings["StmF"])])["CFM"])
	}
	if revision := int(f.number(settings["R"])); revision >= 5 {
		d.key = modernKey([]byte(f.bytes(settings["U"])), []byte(f.bytes(settings["UE"])), revision)
	} else {
		d.key = f.classicKey(settings, revision)
	}
	if d.key == nil {
		f.fail(errors.New("the file is password-protected: save a copy without the password"))
		return
	}
	f.cipher = d
	clear(f.objects)
}

func (f *File) classicKey(settings dict, revision int) []byte {
	size, id := 5, ""
	if version := f.number(settings["V"]); version >= 4 {
		size = 16
	} else if version >= 2 {
		size = min(max(int(f.number(settings["Length"]))/8, 5), 16)
	}
	if ids := f.array(f.trailer["ID"]); len(ids) > 0 {
		id = f.bytes(ids[0])
	}
	seed := binary.LittleEndian.AppendUint32([]byte(padding+f.bytes(settings["O"])), uint32(int64(f.number(settings["P"]))))
	if seed = append(seed, id...); revision >= 4 && f.resolve(settings["EncryptMetadata"]) == false {
		seed = append(seed, 0xFF, 0xFF, 0xFF, 0xFF)
	}
	sum, proof, rounds := md5.Sum(seed), []byte(padding), 1
	if revision >= 3 {
		for range 50 {
			sum = md5.Sum(sum[:size])
		}
		digest := md5.Sum([]byte(padding + id))
		proof, rounds = digest[:], 20
	}
	for round := range rounds {
		key := slices.Clone(sum[:size])
		for i := range key {
			key[i] ^= byte(round)
		}
		proof = withRC4(key, proof)
	}
	if !bytes.HasPrefix([]byte(f.bytes(settings["U"])), proof) {
		return nil
	}
	return sum[:size]
}

func modernKey(user, wrapped []byte, revision int) []byte {
	if len(user) < 48 || len(wrapped) < 32 || !bytes.Equal(hardHash(user[32:40], revision), user[:32]) {
		return nil
	}
	return withAES(hardHash(user[40:48], revision), make([]byte, aes.BlockSize), wrapped[:32], cipher.NewCBCDecrypter)
}

// hardHash is the hash of the empty password with a salt.
func hardHash(salt []byte, revision int) []byte {
	first := sha256.Sum256(salt)
	key := first[:]
	for round := 1; revision > 5; round++ {
		mixed, choice := withAES(key[:16], key[16:32], bytes.Repeat(key, 64), cipher.NewCBCEncrypter), 0
		for _, c := range mixed[:16] {
			choice += int(c)
		}
		a, b, c := sha256.Sum256(mixed), sha512.Sum384(mixed), sha512.Sum512(mixed)
		if key = [][]byte{a[:], b[:], c[:]}[choice%3]; round >= 64 && int(mixed[len(mixed)-1]) <= round-32 {
			break
		}
	}
	return key[:32]
}

func (d *decrypter) forObject(r ref) func([]byte) []byte {
	key := d.key
	if d.method != "AESV3" {
		seed := append(slices.Clone(key), byte(r.number), byte(r.number>>8), byte(r.number>>16), byte(r.generation), byte(r.generation>>8))
		if d.method == "AESV2" {
			seed = append(seed, "sAlT"...)
		}
		sum := md5.Sum(seed)
		key = sum[:min(len(key)+5, 16)]
	}
	return func(data []byte) []byte {
		switch {
		case d.method == "V2":
			return withRC4(key, data)
		case d.method != "AESV2" && d.method != "AESV3":
			return data
		case len(data) < 2*aes.BlockSize || len(key) < 16:
			return nil
		}
		plain := withAES(key, data[:aes.BlockSize], data[aes.BlockSize:len(data)-len(data)%aes.BlockSize], cipher.NewCBCDecrypter)
		return plain[:len(plain)-min(int(plain[len(plain)-1]), aes.BlockSize)]
	}
}

func withRC4(key, data []byte) []byte {
	c, _ := rc4.NewCipher(key) // the key has 5 to 16 bytes
	out := make([]byte, len(data))
	c.XORKeyStream(out, data)
	return out
}

func withAES(key, iv, data []byte, mode func(cipher.Block, []byte) cipher.BlockMode) []byte {
	block, _ := aes.NewCipher(key) // the key has 16 or 32 bytes
	out := make([]byte, len(data))
	mode(block, iv).CryptBlocks(out, data)
	return out
}
