/* Opening the database, and bringing its format up to date.
 *
 * It keeps SQLite's rollback journal rather than a write-ahead log: at rest it is then one file,
 * which can be copied, and read from a read-only place. */
#include "db/sql.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { APPLICATION_ID = 0x42436d70 /* "BCmp" */ };
enum { PAUSE_MILLISECONDS = 5, PATIENCE_MILLISECONDS = 10 * 60 * 1000 };

/* The build turns each file in db/schema into a list of bytes. */
static const unsigned char *const migrations[] = {
    (const unsigned char[]){
#include "db/schema/1.inc"
    },
};
static const int64_t NEWEST_VERSION = COUNT_OF(migrations);

const Option store_options[] = {
    {"--db", "FILE", option_text, 0, .help = "the database ($BENCH_DB, or else bench.db)"},
    {0},
};

const char *store_path(const char *given)
{
    const char *from_environment = getenv("BENCH_DB");
    return given ? given : from_environment && *from_environment ? from_environment : "bench.db";
}

/* The format version, or 0 for an empty file. Call it inside a transaction. */
static int64_t read_version(Store *store)
{
    int64_t application = sql_finish(store, sql_query(store, "PRAGMA application_id", NULL));
    int64_t version = sql_finish(store, sql_query(store, "PRAGMA user_version", NULL));
    int64_t tables =
        sql_finish(store, sql_query(store, "SELECT count(*) FROM sqlite_master", NULL));
    if (application == APPLICATION_ID ? version < 1 : application || version || tables)
        error_input(&store->error,
                    "%s is some other program's database, and was left untouched. Name another "
                    "file with --db",
                    store->path);
    else if (version > NEWEST_VERSION)
        error_input(&store->error,
                    "%s is in format %d, and this bench-compare reads up to format %d: upgrade it",
                    store->path, (int)version, (int)NEWEST_VERSION);
    return version;
}

static bool migrate(Store *store, Error *error)
{
    store_begin(store);
    /* Another program may have done it while we waited for our turn. */
    for (int64_t version = read_version(store); !store->error.code && version < NEWEST_VERSION;) {
        sql_script(store, (const char *)migrations[version++]);
        sql_script(store, arena_format(store->arena,
                                       "PRAGMA application_id = %d; PRAGMA user_version = %d",
                                       APPLICATION_ID, (int)version));
    }
    return store_commit(store, error);
}

/* Unlike SQLite's own handler, this gives up when a signal is caught. */
static int wait_for_turn(UNUSED void *context, int pauses)
{
    return pauses < PATIENCE_MILLISECONDS / PAUSE_MILLISECONDS &&
           nanosleep(&(struct timespec){.tv_nsec = PAUSE_MILLISECONDS * 1000000L}, NULL) == 0;
}

static bool connect(Store *store, StoreMode mode, Error *error)
{
    struct stat status;
    if (mode == STORE_EXISTING && stat(store->path, &status) != 0)
        return errno != ENOENT ? error_system(error, "%s", store->path)
                               : error_input(error,
                                             "there is no database at %s: bench-run makes one, "
                                             "and --db names another",
                                             store->path);
    /* Readers too open for writing, where they may: one must undo what a killed writer began. The
     * "./" keeps SQLite from taking ":memory:" or "file:x" as anything but a file's name. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    const char *file =
        arena_format(store->arena, "%s%s", *store->path == '/' ? "" : "./", store->path);
    if (sqlite3_open_v2(file, &store->database, flags, NULL) != SQLITE_OK)
        return error_input(error, "cannot open the database %s: %s", store->path,
                           strerror(sqlite3_system_errno(store->database)));
    sqlite3_busy_handler(store->database, wait_for_turn, NULL);
    /* A run is read once, front to back, and a small cache that is reused beats a large cold one.
     */
    sql_script(store, "PRAGMA foreign_keys = ON; PRAGMA cache_size = -256; BEGIN");
    int64_t version = read_version(store);
    if (!sql_check(store, error))
        return false;
    if (version == 0 && mode == STORE_EXISTING)
        return error_input(error, "the database %s is empty: bench-run fills it", store->path);
    return version == NEWEST_VERSION || migrate(store, error);
}

/* SQLite's memory statistics put every allocation, of every connection, behind one lock. */
static void configure_sqlite(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

Store *store_open(const char *path, StoreMode mode, Error *error)
{
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure_sqlite);
    Arena *arena = arena_new();
    Store *store = ARENA_NEW(arena, Store);
    store->arena = arena;
    store->path = arena_text(arena, path);
    if (connect(store, mode, error))
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store)
{
    if (!store)
        return;
    for (Query *query; store->database && (query = sqlite3_next_stmt(store->database, NULL));)
        sqlite3_finalize(query);
    sqlite3_close(store->database);
    arena_free(store->arena);
}

void store_begin(Store *store)
{
    /* IMMEDIATE waits for its turn. A plain BEGIN would fail at its first write, if another
     * program had written since its first read. */
    sql_script(store, "BEGIN IMMEDIATE");
}

bool store_commit(Store *store, Error *error)
{
    return sql_check(store, error);
}
