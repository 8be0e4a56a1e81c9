#include "ranking.h"

#include <math.h>

/* Times within this ratio are a tie. */
static const float TIE = 1.03F;

/* Those that were not suggested come last, in an order of their own. */
static int precedence(Method method, const Ranking *suggestions)
{
    for (int i = 0; i < suggestions->count; i++) {
        Method suggested = suggestions->items[i].method;
        if (suggested.algorithm == method.algorithm && suggested.math == method.math)
            return i;
    }
    return MOST_METHODS + (int)method.math * MOST_ALGORITHMS + method.algorithm;
}

void ranking_settle(Ranking *timed, const Ranking *suggestions)
{
    Candidate *first = timed->items, *end = first + timed->count, *winner = NULL;
    float shortest = INFINITY;
    for (const Candidate *each = first; each < end; each++)
        shortest = fminf(shortest, each->milliseconds);
    for (Candidate *each = first; each < end; each++)
        if (each->milliseconds <= TIE * shortest &&
            (!winner ||
             precedence(each->method, suggestions) < precedence(winner->method, suggestions)))
            winner = each;
    if (winner) {
        Candidate displaced = *first;
        *first = *winner;
        *winner = displaced;
    }
}
