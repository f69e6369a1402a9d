"""Penalised logistic regression, for any number of classes, with exact and fast refits."""
