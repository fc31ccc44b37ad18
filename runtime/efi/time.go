package efi

// Time is a reading of the real-time clock, or a time stamp of a file.
type Time struct {
	Year                                uint16
	Month, Day, Hour, Minute, Second, _ uint8
	Nanosecond                          uint32
	TimeZone                            int16
	Daylight, _                         uint8
}

// Unix returns the seconds since 1970. The clock is taken to be in UTC:
// editions of the specification disagree on the sign of TimeZone.
// Package time is not used, since this also runs before Go has started.
func (t Time) Unix() int64 {
	const daysToEpoch = 719468 // from 1 March of the year 0
	year, month := int64(t.Year), int64(t.Month)-3
	if month < 0 {
		year, month = year-1, month+12
	}
	days := year*365 + year/4 - year/100 + year/400 + (153*month+2)/5 + int64(t.Day) - 1 - daysToEpoch
	return ((days*24+int64(t.Hour))*60+int64(t.Minute))*60 + int64(t.Second)
}
