package formula

import (
	"fmt"
	"slices"
	"strings"
)

// The functions that came after Excel 2007, which a file names with a prefix. Without it, Excel shows #NAME?.
const (
	laterFunctions = " ACOT ACOTH ARABIC ARRAYTOTEXT BASE BITAND BITLSHIFT BITOR BITRSHIFT BITXOR COMBINA CONCAT COT COTH CSC CSCH DAYS DECIMAL " +
		"ENCODEURL FILTERXML FORMULATEXT GAMMA GAUSS IFNA IFS IMAGE ISFORMULA ISOWEEKNUM MAXIFS MINIFS MUNIT NUMBERVALUE PDURATION PERMUTATIONA PHI " +
		"REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SEC SECH SHEET SHEETS SWITCH TEXTAFTER TEXTBEFORE TEXTJOIN UNICHAR UNICODE VALUETOTEXT XLOOKUP XMATCH XOR "
	// So are all with a dot in their names, but these.
	dottedAndPlain = " ERROR.TYPE NETWORKDAYS.INTL WORKDAY.INTL ISO.CEILING "
	// These give many cells, of which Excel shows only the first unless the file says where the rest go.
	spillingFunctions = " CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER HSTACK RANDARRAY SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL TOROW UNIQUE VSTACK WRAPCOLS WRAPROWS "
)

func among(list, name string) bool { return strings.Contains(list, " "+name+" ") }

// Stored is a formula as a person types it, without its =, in the form that a file must have.
// It refuses the slips for which Excel would call the whole file damaged.
func Stored(text string) (string, error) {
	whole, calls, err := parse(text)
	if err != nil {
		return "", err
	}
	stored := text
	for _, c := range slices.Backward(calls) {
		prefix := ""
		switch {
		case strings.Trim(c.name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.") != "" || !strings.EqualFold(c.name, text[c.at:min(len(text), c.at+len(c.name))]):
			continue // it has its prefix, or is no function of Excel's
		case c.name == "LET" || c.name == "LAMBDA":
			return "", fmt.Errorf("ax cannot store the names that %s makes: write the formula =%s without it", c.name, text)
		case among(spillingFunctions, c.name) && whole == any(c):
			return "", fmt.Errorf("ax cannot store a formula that spills into other cells, as =%s does: write the values", text)
		case c.name == "FILTER" || c.name == "SORT":
			prefix = "_xlfn._xlws."
		case among(laterFunctions, c.name), among(spillingFunctions, c.name), strings.Contains(c.name, ".") && !among(dottedAndPlain, c.name):
			prefix = "_xlfn."
		}
		stored = stored[:c.at] + prefix + c.name + stored[c.at+len(c.name):]
	}
	return stored, nil
}
