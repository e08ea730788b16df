package table

import (
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// NumberFormat is what the way that a workbook shows a number adds to its value.
type NumberFormat struct {
	Unit       string // the text beside the digits, such as € or USD
	Digits     int    // the width to which zeros pad it
	Divided    int32  // the power of ten that it is divided by to be shown, as in #,##0,"k"
	Percent    bool
	Scientific bool // as in 1.23E+11

	date      bool
	yearless  bool // a date that is shown without its year
	monthOnly bool // a date that is shown as its month and year
}

func formatOf(style *excelize.Style) NumberFormat {
	if style.CustomNumFmt != nil {
		return parseFormat(*style.CustomNumFmt)
	}
	// These are the built-in formats, by their numbers in ECMA-376. Its currency formats
	// take their sign from the reader's computer, so they name none.
	id := style.NumFmt
	return NumberFormat{
		Percent:    id == 9 || id == 10,
		Scientific: id == 11 || id == 48,
		date:       id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58,
		yearless:   id == 16,
		monthOnly:  id == 17,
	}
}

// parseFormat reads a code such as [$€-407] #,##0.00. Only the part for positive numbers counts.
func parseFormat(code string) NumberFormat {
	var format NumberFormat
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return format
	}
	var unit strings.Builder
	var dateParts string
	for _, token := range sections[0].Items {
		if token.TValue == "," { // each one after the last digit divides by a thousand
			format.Divided += 3
			continue
		}
		switch token.TType {
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
			format.Divided = 0
		case nfp.TokenTypeDateTimes:
			dateParts += strings.ToLower(token.TValue)
		case nfp.TokenTypePercent:
			format.Percent = true
		case nfp.TokenTypeExponential:
			format.Scientific = true
		case nfp.TokenTypeLiteral:
			unit.WriteString(token.TValue)
		case nfp.TokenTypeCurrencyLanguage:
			for _, part := range token.Parts {
				if part.Token.TType == nfp.TokenSubTypeCurrencyString {
					unit.WriteString(part.Token.TValue)
				}
			}
		}
	}
	format.date = strings.ContainsAny(dateParts, "dy")
	format.yearless = format.date && !strings.Contains(dateParts, "y")
	format.monthOnly = format.date && strings.Contains(dateParts, "m") && !strings.Contains(dateParts, "d")
	format.Unit = Trim(unit.String())
	if strings.Trim(code, "0") == "" {
		format.Digits = len(code)
	}
	return format
}
