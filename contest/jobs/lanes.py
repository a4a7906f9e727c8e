# Each lane has its own workers, so that a long import never holds up a Community Prediction.
QUICK = "quick"
SLOW = "slow"
LANES = (QUICK, SLOW)
