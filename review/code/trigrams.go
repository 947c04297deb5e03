package code

// trigrams is a set of the three-byte runs of a text, in any letter case. It may claim some that the text lacks.
type trigrams []uint64

func trigramsOf(text string) trigrams {
	const bytesToAWord = 64
	set, folded := make(trigrams, 1+len(text)/bytesToAWord), foldCase(text)
	for i := 3; i <= len(folded); i++ {
		word, bit := set.place(folded[i-3 : i])
		set[word] |= bit
	}
	return set
}

func (set trigrams) place(run string) (word int, bit uint64) {
	hash := hashWord(run)
	return int(hash>>6) % len(set), 1 << (hash & 63)
}

// mayHold is false only if the text cannot hold folded, which has been through foldCase.
func (set trigrams) mayHold(folded string) bool {
	for i := 3; i <= len(folded); i++ {
		if word, bit := set.place(folded[i-3 : i]); set[word]&bit == 0 {
			return false
		}
	}
	return true
}
