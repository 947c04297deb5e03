package judge

// AsItStands ends stage 1's system text for claims of earlier runs, whose defects may have been merged since.
const AsItStands = "\n\nThese claims come from an earlier review, so one rule differs: it does not matter which change brought a defect in, " +
	"and that the code behaved the same before refutes nothing. Rule on the code as it stands now. Removed lines are no longer part of it."
