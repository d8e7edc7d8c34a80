// A verifier of Tollgate's proofs on Go's own note and tlog packages, as docs/formats.md describes it.
// It reads {keys, proofs} and prints "ok", or what is wrong, for each proof.
package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type proof struct {
	Format, Leaf, Checkpoint, Earlier string
	Index                             int64
	Path                              []tlog.Hash
	Openings                          map[string]struct{ Salt, Text string }
}

func open(text string, keys note.Verifiers) (tree tlog.Tree, err error) {
	opened, err := note.Open([]byte(text), keys)
	if err != nil {
		return tree, err
	}
	lines := strings.Split(opened.Text, "\n")
	if tree.N, err = strconv.ParseInt(lines[1], 10, 64); err != nil {
		return tree, err
	}
	tree.Hash, err = tlog.ParseHash(lines[2])
	return tree, err
}

func check(p proof, keys note.Verifiers) error {
	tree, err := open(p.Checkpoint, keys)
	if err != nil {
		return err
	}
	if p.Format == "tollgate-growth-1" {
		earlier, err := open(p.Earlier, keys)
		if err != nil {
			return err
		}
		return tlog.CheckTree(p.Path, tree.N, tree.Hash, earlier.N, earlier.Hash)
	}
	hash := tlog.RecordHash([]byte(p.Leaf))
	if err := tlog.CheckRecord(p.Path, tree.N, tree.Hash, p.Index, hash); err != nil {
		return err
	}
	var leaf map[string]any
	if err := json.Unmarshal([]byte(p.Leaf), &leaf); err != nil {
		return err
	}
	for _, name := range []string{"session", "action", "result", "attributes", "people"} {
		sum := sha256.Sum256([]byte(p.Openings[name].Salt + p.Openings[name].Text))
		if leaf[name] != hex.EncodeToString(sum[:]) {
			return errors.New("wrong opening: " + name)
		}
	}
	return nil
}

func main() {
	var input struct {
		Keys   []string
		Proofs []proof
	}
	if err := json.NewDecoder(os.Stdin).Decode(&input); err != nil {
		panic(err)
	}
	var verifiers []note.Verifier
	for _, key := range input.Keys {
		verifier, err := note.NewVerifier(key)
		if err != nil {
			panic(err)
		}
		verifiers = append(verifiers, verifier)
	}
	for _, p := range input.Proofs {
		if err := check(p, note.VerifierList(verifiers...)); err != nil {
			fmt.Println(strings.ReplaceAll(err.Error(), "\n", " "))
		} else {
			fmt.Println("ok")
		}
	}
}
