package transcript

import (
	"bytes"
	"errors"
	"os"

	"github.com/tidwall/gjson"
)

// CopyCheckpoints lets /rewind restore code in a pruned session that is resumed.
// A prune records each prompt again under a new id, and a resume loads only those
// copies, so this appends each prompt's file checkpoints under its latest id.
func CopyCheckpoints(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	added := copiedCheckpoints(data)
	if len(added) == 0 {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	// The leading newline keeps these clear of a line that was cut short.
	if !bytes.HasSuffix(data, []byte("\n")) {
		added = append([]byte("\n"), added...)
	}
	_, err = f.Write(added)
	return errors.Join(err, f.Close())
}

func copiedCheckpoints(data []byte) (added []byte) {
	checkpoints := map[string][][]byte{}
	// Each prompt's ids, oldest first, and the prompts that were copied after the last compaction.
	ids, copied := map[string][]string{}, []string{}
	for line := range bytes.Lines(data) {
		switch {
		case bytes.HasPrefix(line, []byte(`{"type":"file-history-`)) && gjson.ValidBytes(line):
			r := gjson.GetManyBytes(line, "snapshotMessageId", "snapshot.messageId")
			id := r[0].Str + r[1].Str
			checkpoints[id] = append(checkpoints[id], bytes.TrimSpace(line))
		case bytes.Contains(line, []byte(`"subtype":"compact_boundary"`)):
			copied = copied[:0]
		case bytes.Contains(line, []byte(`"copyOf":"`)):
			r := gjson.GetManyBytes(line, "copyOf", "uuid")
			ids[r[0].Str], copied = append(ids[r[0].Str], r[1].Str), append(copied, r[0].Str)
		}
	}
	for _, original := range copied {
		all := append([]string{original}, ids[original]...)
		latest := all[len(all)-1]
		// After a resume, a file's first edit is recorded under the copy of the time.
		from := len(all) - 1
		for from > 0 && len(checkpoints[all[from]]) == 0 {
			from--
		}
		if all[from] == latest {
			continue
		}
		for _, line := range checkpoints[all[from]] {
			added = append(append(added, bytes.ReplaceAll(line, []byte(all[from]), []byte(latest))...), '\n')
		}
	}
	return added
}
