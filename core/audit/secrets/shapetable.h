#pragma once

#include "core/audit/query.h"
#include "core/audit/secrets/appearance.h"
#include "core/audit/secrets/values.h"

namespace tw::secrets {

/// What must be true of the name, or of the text before it.
enum class Place {
    Anywhere,
    Variable, ///< In capitals.
    Option, ///< With a leading hyphen.
    Query, ///< After `?` or `&`.
    LineStart,
    InQuotes,
    AfterSetter, ///< In capitals, after a word such as `ENV` or `setx`.
    Expansion, ///< After `${`.
    ConnectionString,
    Netrc,
    Sql,
};

/// One way of giving a value to a name. The lead is what stands between the two, in either case of letters.
/// Its symbols are:
///
///     space  any blanks or none            '  a quote, escaped or not
///     _      one blank                     #  one of  =  :  :=  =>  ?=
///     ~      blanks, over one line break   @  a name, such as a type's
///     ^      a line break and indentation  %  anything up to a blank
///     ?      the symbol before, or none    *  an argument and its comma
struct Shape {
    std::string_view lead;
    Place place;
    Ending ending;
    Appearance ifSure; ///< The least that the value must look like, by how certain the name is.
    Appearance ifLikely;
    std::string_view names = {}; ///< If given, the shape is only for these, and they count as sure.
    std::string_view nextLead = {}; ///< What stands between the items of a list.
};

namespace shapeTable {

using enum Place;
using enum Ending;
using enum Appearance;

/// The first shape that finds a secret decides.
inline constexpr Shape shapes[] = {
    // Headers
    {"'? : ", Anywhere, Cookies, Harmless, Harmless, "cookie"}, // Cookie: a=1; b=2
    {"'? : ", Anywhere, FirstCookie, Harmless, Harmless, "set-cookie"},
    {"_", Anywhere, Bare, Mixed, Mixed, "bearer"},

    // Variables, options and addresses
    {"=", ConnectionString, Field, Prose, Word, "password pwd"}, // Server=db;Password=a b;
    {"=", Variable, Bare, Identifier, Identifier}, // API_TOKEN=abc
    {"=", Variable, Quoted, Prose, Identifier},
    {"=", Anywhere, Bare, Word, Word, "pass pwd"},
    {"=", Query, Bare, Word, Word}, // ?token=abc
    {"=", Option, Bare, Word, Word}, // --token=abc
    {"=", Anywhere, Bare, Word, Mixed}, // password=abc
    {":?-", Expansion, Bare, Word, Word}, // ${PASSWORD:-abc}
    {"_ ", AfterSetter, Quoted, Word, Word}, // ENV API_TOKEN abc
    {"_ ", AfterSetter, Bare, Word, Word},
    {"_", Option, Quoted, Word, Word}, // --token abc123
    {"_", Option, Bare, Mixed, Mixed},
    {"' ,~", Option, Quoted, Word, Word}, // ["--token", "abc"]

    // JSON, YAML, TOML, INI and assignments in code
    {"'?]? # ", Anywhere, Quoted, Identifier, Mixed}, // env["password"] = "abc"
    {"' :~", InQuotes, Quoted, Identifier, Mixed},
    {"'?]? # ", Anywhere, Quoted, Mixed, Mixed, "pass pwd"},
    {" # ", LineStart, Line, Word, Mixed}, // password: two words
    {": ", Variable, Line, Identifier, Word},
    {"'?]? # ", Anywhere, Bare, Mixed, Mixed}, // with password: abc123, and so on
    {"' : ", InQuotes, Bare, Word, Mixed}, // "password": 123456
    {" : ", Anywhere, Bare, Mixed, Mixed, "pass"},
    {" : ", Anywhere, Block, Identifier, Word}, // password: |
    {": &@_", LineStart, Line, Word, Mixed}, // password: &anchor abc
    {": !!@_", LineStart, Line, Word, Mixed},
    {":^-? ", LineStart, Line, Mixed, Random, "", "^-? "}, // A list, or a value on the next line
    {"'? # [~", Anywhere, Quoted, Mixed, Random, "", "',~"}, // api_keys = ["abc123", "def456"]
    {"'?,?~'?value'? # ", Anywhere, Quoted, Identifier, Word}, // name: PASSWORD, value: "abc"
    {"'?,?~'?value'? # ", Anywhere, Bare, Identifier, Word},
    {"'? :? {?~'?value'? # ", Anywhere, Quoted, Word, Mixed}, // "password": {"value": "abc"}
    {"' : {~*~*~'value' : ", InQuotes, Quoted, Word, Mixed}, // Terraform's outputs
    {"' {~default = ", InQuotes, Quoted, Word, Mixed}, // variable "password" { default = "abc" }

    // XML
    {">", Anywhere, Element, Identifier, Word}, // <password>abc</password>
    {"'>", InQuotes, Element, Mixed, Mixed}, // <entry key="password">abc123</entry>
    {"</@>~<@>", Anywhere, Element, Word, Mixed}, // <key>Password</key> <string>abc</string>

    // Code
    {" :? @ = ", Anywhere, Quoted, Word, Mixed}, // password: str = "abc"
    {"[] = ", Anywhere, Quoted, Word, Mixed}, // char password[] = "abc"
    {" # []byte(", Anywhere, Quoted, Word, Mixed},
    {"'?]?)? ===? ", Anywhere, Quoted, Mixed, Random}, // password == "abc123"
    {"'?)?]? || ", Variable, Quoted, Mixed, Mixed}, // env.PASSWORD || "abc123"
    {"' , ", InQuotes, Quoted, Mixed, Mixed}, // define("DB_PASSWORD", "abc123")
    {"' , ", Variable, Quoted, Word, Mixed},
    {"_ ", Variable, Quoted, Word, Random}, // #define PASSWORD "abc"
    {"( ", Anywhere, Quoted, Mixed, Random}, // setPassword("abc123")
    {" =? (* ", Anywhere, Quoted, Mixed, Mixed, // login("me", "abc123")
     "auth login authenticate basicauth httpbasicauth httpdigestauth setbasicauth networkcredential"},
    {"(** ", Anywhere, Quoted, Mixed, Mixed, "getconnection"},
    {"(* ", Anywhere, Quoted, Mixed, Mixed, "sign verify encode decode"}, // Found by the cue in `jwt.sign`

    // SQL
    {"_by_", Sql, Quoted, Prose, Prose, "identified"}, // IDENTIFIED BY 'abc'
    {"_by_", Sql, Bare, Mixed, Mixed, "identified"},
    {"_with_@_by_", Sql, Quoted, Prose, Prose, "identified"},
    {"_", Sql, Quoted, Word, Word, "password"}, // CREATE ROLE app PASSWORD 'abc'
    {"_for_% = ", Sql, Quoted, Word, Word, "password"},

    // A name and a value with only blanks or words between them
    {"_ ", Netrc, Bare, Word, Word, "password"},
    {"_ ", LineStart, Quoted, Mixed, Random}, // requirepass abc123
    {"_ ", LineStart, Line, Mixed, Random},
    {"_", Anywhere, Bare, Mixed, Mixed, "password passphrase"},
    {"_", Anywhere, Quoted, Mixed, Mixed, "password passphrase authorization"},
    {"_", Anywhere, Bare, Random, Random, "token secret apikey api_key"},
    {"_is:?_", Anywhere, Quoted, Mixed, Random}, // The password is abc123.
    {"_is:?_", Anywhere, Bare, Mixed, Random},
    {"_is_generated_for_%_", Anywhere, Bare, Mixed, Mixed, "password"}, // MySQL's log
};

} // namespace shapeTable

} // namespace tw::secrets
