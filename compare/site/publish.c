#include "compare/site/publish.h"

#include "common/base/text.h"
#include "common/cli/notice.h"
#include "common/model/counters.h"
#include "common/system/files.h"
#include "compare/history/history.h"
#include "compare/match/choices.h"
#include "compare/site/comparing.h"
#include "compare/site/trend_sweeps.h"
#include "db/store/history.h"
#include "db/store/labels.h"
#include "reports/html/assets.h"

typedef struct {
    Arena *arena;
    const Review *review;
    const SiteRequest *request;
    Store *store;
    const char *selection; /* the cases of --filter, or NULL */
    Words metrics;         /* of all labels so far */
    Site site;
    LIST(LabelPlan) plans;
} Publisher;

static bool choose_labels(const Publisher *publisher, Words *labels, Error *error)
{
    const SiteRequest *request = publisher->request;
    Words all = {0};
    if (!store_list_labels(publisher->store, publisher->arena, &all, error))
        return false;
    if (!all.count)
        return error_input(error, "%s holds no measurement: bench-run and bench-db import add some",
                           store_path(request->sources->database));
    LIST_EACH (label, request->labels.count ? &request->labels : &all) {
        if (!words_contain(&all, *label) && path_exists(*label))
            return error_input(error,
                               "--site takes labels, and %s is a file: name a database with --db, "
                               "or store results with bench-db import",
                               *label);
        if (!words_contain(&all, *label))
            return error_choice(error, "label", *label, &all);
        words_add_once(publisher->arena, labels, *label);
    }
    return true;
}

static bool select_cases(Publisher *publisher, Error *error)
{
    const char *expression = publisher->review->rules.filter;
    if (!expression)
        return true;
    Pattern *filter = pattern_new(expression, error);
    if (!filter)
        return error_locate(error, "--filter");
    publisher->selection = store_select_cases(publisher->store, publisher->arena, filter, error);
    pattern_free(filter);
    return publisher->selection;
}

static Words among(Arena *arena, const Words *named, const Words *measured)
{
    Words kept = {0};
    LIST_EACH (metric, named)
        if (metric_is_among(measured, *metric))
            LIST_PUSH(arena, &kept, *metric);
    return kept;
}

/* A case or a metric that the user names need not be under every label. Keeps in the rules what
 * this one has, and says if that is anything. */
static bool narrow_rules(Publisher *publisher, const char *label, Rules *rules, Error *error)
{
    Arena *arena = publisher->arena;
    bool chooses_metrics = rules->metrics.count;
    if (!rules->filter && !chooses_metrics && !rules->higher.count && !rules->lower.count)
        return true;
    Words measured = {0};
    if (!store_list_metrics(publisher->store, arena, label, publisher->request->last,
                            publisher->selection, &measured, error))
        return false;
    LIST_EACH (metric, &measured)
        words_add_once(arena, &publisher->metrics, *metric);
    rules->metrics = among(arena, &rules->metrics, &measured);
    rules->higher = among(arena, &rules->higher, &measured);
    rules->lower = among(arena, &rules->lower, &measured);
    return measured.count && (rules->metrics.count || !chooses_metrics);
}

static bool add_label(Publisher *publisher, const char *name, Error *error)
{
    Arena *arena = publisher->arena;
    const SiteRequest *request = publisher->request;
    Review review = *publisher->review;
    if (!narrow_rules(publisher, name, &review.rules, error))
        return !error->code;
    SiteLabel *label = ARENA_NEW(arena, SiteLabel);
    HistoryRequest runs = {request->sources, arena_format(arena, "run:%s", name), request->last};
    if (!history_judge(arena, &review, &runs, &label->history, error))
        return false;
    site_prepare_pairs(arena, label);
    trend_sweeps_find(arena, label);
    LabelPlan plan = {.label = label, .rules = review.rules};
    if (!pairs_plan(arena, publisher->store, &plan, error))
        return false;
    LIST_PUSH(arena, &publisher->site.labels, label);
    LIST_PUSH(arena, &publisher->plans, plan);
    return true;
}

static bool judge_labels(Publisher *publisher, Error *error)
{
    const Rules *rules = &publisher->review->rules;
    Words labels = {0};
    if (!choose_labels(publisher, &labels, error) || !select_cases(publisher, error))
        return false;
    LIST_EACH (label, &labels)
        if (!add_label(publisher, *label, error))
            return false;
    return check_metric_names(publisher->arena, rules, &publisher->metrics, error) &&
           (publisher->site.labels.count ||
            error_input(error, "%s matches no case", rules->filter ? "--filter" : "--metric"));
}

static bool write_site(Publisher *publisher, const char *database, Error *error)
{
    Site *site = &publisher->site;
    site->folder = folder_open(publisher->arena, publisher->request->folder, FOLDER_PAGES, error);
    if (!site->folder)
        return false;
    bool ok = true;
    LIST_EACH (plan, &publisher->plans)
        ok = ok && pairs_compare(publisher->arena, site, plan, database, error);
    return folder_close(site->folder, ok && site_write_pages(site, error), error);
}

static void say_where(const Site *site, const char *folder)
{
    size_t runs = 0, trends = 0, labels = site->labels.count;
    LIST_EACH (label, &site->labels) {
        runs += (*label)->history.points.count;
        trends += (*label)->history.trends.count;
    }
    notice_warning(assets_warning());
    notice("Wrote %zu trend%s over %zu run%s of %zu label%s: open %s%sindex.html", trends,
           plural(trends), runs, plural(runs), labels, plural(labels), folder,
           text_ends_with(folder, "/") ? "" : "/");
}

bool site_publish(Arena *arena, const Review *review, const SiteRequest *request, Error *error)
{
    if (!site_check_folder(request->folder, error))
        return error_locate(error, "--site");
    const char *database = store_path(request->sources->database);
    Publisher publisher = {arena, review, request, store_open(database, STORE_EXISTING, error),
                           .site.command = request->command};
    bool ok = publisher.store && judge_labels(&publisher, error);
    store_close(publisher.store);
    if (!ok || !write_site(&publisher, database, error))
        return false;
    say_where(&publisher.site, request->folder);
    return true;
}
