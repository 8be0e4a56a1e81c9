#include "compare/stats/rank_test.h"

#include "compare/stats/statistics.h"

#include <math.h>

/* Up to MOST_COUNTED values, the number of ways to split them is a whole number in a double. */
enum { MOST_EXACT = 100, MOST_COUNTED = 50 };

/* The pooled values as runs of equal values, in rising order, and the statistic. U counts the
 * pairs in which a's value is the greater, and a tie as half; doubled, it is a whole number. */
typedef struct {
    LIST(size_t) ties;
    size_t m, n;
    size_t twice_u;
} Ranking;

static Ranking rank_pooled(Arena *scratch, const Numbers *a, const Numbers *b)
{
    Ranking ranking = {.m = a->count, .n = b->count};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        double value = fmin(i < a->count ? a->items[i] : INFINITY, //
                            j < b->count ? b->items[j] : INFINITY);
        size_t a_below = i, b_below = j;
        while (i < a->count && a->items[i] == value)
            i++;
        while (j < b->count && b->items[j] == value)
            j++;
        ranking.twice_u += (i - a_below) * (b_below + j);
        LIST_PUSH(scratch, &ranking.ties, i - a_below + j - b_below);
    }
    return ranking;
}

static double choose(size_t total, size_t chosen)
{
    double ways = 1;
    for (size_t i = 1; i <= chosen; i++)
        ways = ways * (double)(total - chosen + i) / (double)i;
    return ways;
}

/* The chance of a U of at most `limit` when no values tie. The ways to reach each U are then the
 * coefficients of the product of (1 - q^(n+i)) / (1 - q^i) for i up to m. */
static double untied_tail(Arena *scratch, size_t m, size_t n, size_t limit)
{
    double *ways = arena_array(scratch, limit + 1, sizeof *ways), sum = 0;
    ways[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t u = limit; u >= n + i; u--)
            ways[u] -= ways[u - n - i];
        for (size_t u = i; u <= limit; u++)
            ways[u] += ways[u - i];
    }
    for (size_t u = 0; u <= limit; u++)
        sum += ways[u];
    return sum / choose(m + n, m);
}

/* The chance of a doubled U of at most `limit` when m of the pooled values are drawn as side a.
 * ways[k][u] counts the draws that take k of the values seen so far, with a doubled U of u. */
static double exact_tail(Arena *scratch, const Ranking *ranking, size_t m, size_t n, size_t limit)
{
    size_t width = limit + 1, seen = 0;
    double *ways = arena_array(scratch, (m + 1) * width, sizeof *ways);
    ways[0] = 1;
    LIST_EACH (tie, &ranking->ties) {
        size_t fewest = seen > n ? seen - n : 0;
        for (size_t k = (seen < m ? seen : m) + 1; k-- > fewest;) { /* downwards, so in place */
            size_t others = seen - k, highest = 2 * k * others;
            for (size_t taken = 1; taken <= *tie && k + taken <= m; taken++) {
                size_t gain = taken * (2 * others + *tie - taken);
                double draws = choose(*tie, taken);
                for (size_t u = 0; u <= highest && u + gain <= limit; u++)
                    ways[(k + taken) * width + u + gain] += draws * ways[k * width + u];
            }
        }
        seen += *tie;
    }
    double sum = 0;
    for (size_t u = 0; u <= limit; u++)
        sum += ways[m * width + u];
    return sum / choose(m + n, m);
}

static double exact_p(Arena *scratch, const Ranking *ranking)
{
    size_t m = ranking->m, n = ranking->n, twice_u = ranking->twice_u;
    if (twice_u > m * n) { /* a's upper tail is b's lower one */
        twice_u = 2 * m * n - twice_u;
        m = ranking->n;
        n = ranking->m;
    }
    if (ranking->ties.count == m + n && m + n <= MOST_COUNTED)
        return 2 * untied_tail(scratch, m, n, twice_u / 2);
    double near = exact_tail(scratch, ranking, m, n, twice_u);
    if (near <= 0.5 || m == n || ranking->ties.count == m + n)
        return 2 * near;
    /* Ties between sides of unequal size skew the distribution: the far tail may be the smaller. */
    return 2 * fmin(near, twice_u ? 1 - exact_tail(scratch, ranking, m, n, twice_u - 1) : 1);
}

static double approximate_p(const Ranking *ranking)
{
    double pairs = (double)ranking->m * (double)ranking->n;
    double total = (double)(ranking->m + ranking->n), tied = 0;
    LIST_EACH (tie, &ranking->ties)
        tied += pow((double)*tie, 3) - (double)*tie;
    double variance = pairs / 12 * (total + 1 - tied / (total * (total - 1)));
    double distance = fabs((double)ranking->twice_u - pairs) / 2 - 0.5;
    return 2 * normal_tail(distance / sqrt(variance));
}

double rank_test(Arena *scratch, const Numbers *a, const Numbers *b)
{
    Ranking ranking = rank_pooled(scratch, a, b);
    if (ranking.ties.count == 1)
        return 1;
    bool exact = a->count + b->count <= MOST_EXACT;
    return fmin(1, exact ? exact_p(scratch, &ranking) : approximate_p(&ranking));
}
