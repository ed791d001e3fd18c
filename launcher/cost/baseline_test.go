package cost

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const sheetHeader = "session,requests,cache_read,peak_context,cost_usd,last_unix\n"

func readSheet(t testing.TB, text string) (Figures, error) {
	path := filepath.Join(t.TempDir(), "before.csv")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return ReadBaseline(path)
}

func TestBaselineAsSpreadsheetsSaveIt(t *testing.T) {
	plain := sheetHeader + "a,1200,8153696,140101,1234.5,1770928476\nb,43,0,900,0.25,1770972522\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	must(t, err)
	for name, text := range map[string]string{
		"plain":            plain,
		"Excel's UTF-8":    "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"Excel's Unicode":  wide,
		"old Mac":          strings.ReplaceAll(plain, "\n", "\r"),
		"titles and sums":  "sep=,\nBefore,,\n\n" + plain + ",,,,,\nTotal,1243,8153696,141001,1234.75,\nask \"Sam\"\n",
		"a sum in German":  plain + "Summe,1243,8153696,141001,1234.75,3541900998\n",
		"US formats":       sheetHeader + `a,"1,200","8,153,696","140,101.00","$1,234.50",1770928476` + "\nb, 43 , - ,9E+02, $ 0.25 ,1770972522\n",
		"German formats":   "Cost USD;Session;Requests;Cache Read;Peak Context;Last Unix;note\n1.234,50 $;a;1.200;8.153.696;140.101;1770928476;\xe4\n0,25;b;43;0;900;1770972522;\n",
		"French and Swiss": strings.ReplaceAll(sheetHeader, ",", ";") + "a;1\u202f200;8'153'696;140 101;1\u00a0234,5;1770928476\nb;43;0;900;0,25;1770972522\n",
	} {
		got, err := readSheet(t, text)
		if err != nil || got.By != "session" || got.Rows != 2 || got.Requests != 1243 || got.CacheRead != 8153696 || got.PeakContext != 140101 || got.USD != 1234.75 || !got.Last.Equal(time.Unix(1770972522, 0)) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBaselineThatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "has no column requests",
		"session,requests,cost_usd\na,1,1\n": "has no column cache_read, peak_context",
		sheetHeader:                          "has no rows",
		sheetHeader + `a,1,1,1,"1,234",`:     `:2: cost_usd "1,234" could be 1234 or 1.234`,
		sheetHeader + "a,1,1,1,1,\nb,1,#REF!,1,1,": `:3: cache_read cannot be "#REF!"`,
		sheetHeader + "a,1,1,1,NaN,":               `cost_usd cannot be "NaN"`,
		sheetHeader + "a,1,1,1,1,50,1770928476":    "more cells than the header",
		strings.Repeat("x", maxBaseline+1):         "larger than 32 MiB",
	} {
		if _, err := readSheet(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add(sheetHeader + "a,1,\"2,000\",3,$4.5,1770928476\nb,1,2,3,4,\nc,2,2002,3,8.5,")
	f.Fuzz(func(t *testing.T, text string) {
		s := &sheet{}
		if s.read([]byte(text)) != nil {
			return
		}
		if got, err := s.figures(); err == nil && !(got.USD >= 0 && got.Requests >= 0 && got.CostPerRequest >= 0) {
			t.Errorf("got %+v", got)
		}
	})
}
