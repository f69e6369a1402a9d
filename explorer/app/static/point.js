// A pool point's tooltip. A labelled point has no score.
const score = pool.data.score[special_vars.index];
return isNaN(score) ? `${value}` : `${value}: score ${score.toPrecision(5)}`;
