#pragma once

#include "core/effects/arguments.h"
#include "core/effects/namedfiles.h"
#include "core/effects/variables.h"
#include "core/effects/workingfolders.h"

namespace tw::effects {

/// The reader behind readCall(). It is spread over files by what they read:
/// tools.cpp a tool's arguments, shellflow.cpp a script, find.cpp `find` and `xargs`, steps.cpp a program's
/// rule, and files.cpp the words that name files.
class Reader {
public:
    Reader(const Knowledge &knowledge, PathResolver &resolver, std::size_t inputBytes);

    Reading read(const CallToRead &call) &&;

private:
    using Word = shell::Word;
    using Words = shell::Words;

    /// Where commands run, and how they are to be read.
    struct Context {
        Strings folders; ///< An empty one stands for any that is not known.
        std::string host; ///< Empty for this machine.
        bool isElsewhere = false; ///< On another machine or in a container, whose disk cannot be seen.
        bool isDisposable = false; ///< In a new container, whose files matter to nobody.
        std::vector<std::pair<std::string, std::string>> mounts; ///< But these of its folders are those here.
        bool isOutermost = true;
        shell::Dialect dialect = shell::Dialect::Zsh;
        const Strings *forms = nullptr;
        const ProgramRule *rule = nullptr;
    };

    /// Counts one level of nesting, and restores the context afterwards.
    class Level {
    public:
        explicit Level(Reader &reader);
        ~Level();
        Level(const Level &) = delete;
        Level &operator=(const Level &) = delete;

        bool isTooDeep() const;

    private:
        Reader &m_reader;
        Context m_outer;
    };

    /// One use of a program.
    struct Invocation {
        const Words &call;
        const Arguments &arguments;
        const Stream &input;
        Stream output{};
    };

    // tools.cpp
    void readShellTool(const CallToRead &call);
    void readFileTool(const CallToRead &call);
    void readOtherArguments(const CallToRead &call);
    void addPatchedFiles(const NamedFiles &files);

    // shellflow.cpp
    Stream readScript(std::string_view text, shell::Dialect dialect, const Stream &input);
    Stream readStatement(const shell::Command &command, Stream input, WorkingFolders &folders,
                         Certainty certainty);
    std::vector<bool> defineFunctions(const shell::Script &script);
    Stream callFunction(const Words &call, const Stream &input);
    void changeFolder(std::vector<Words> choices, WorkingFolders &folders, Certainty certainty);
    Stream inputOf(const Word &hereText);
    Stream redirected(const shell::Command &command, Stream output);
    bool readBuiltin(const Words &words, const shell::Command &command, const Stream &input);
    void assign(const Word &assignment, bool keepsEarlier);
    Stream readCommand(const Words &words, const Stream &input);
    Stream readUnknownProgram(const Words &call, const Stream &input);
    Stream runCode(const Stream &code, Flow language, const Stream &input = {});
    Stream readInlineScript(std::string_view text);

    // find.cpp
    Stream readFind(const Words &call);
    Stream readXargs(const Words &xargs, const Words &command, const Stream &input);
    Words wordsIn(const Stream &input);
    Stream runOnEach(const Words &command, const Words &names, std::string_view placeholder);

    // steps.cpp
    std::optional<Stream> readProgram(Language language, const std::string &name, const Words &call,
                                      const Stream &input);
    void addEffect(EffectKind kind, const Step &step, Invocation &use);
    void followData(Flow flow, const Step &step, Invocation &use);
    void followCommand(Flow flow, const Step &step, Invocation &use);
    void send(const Step &step, Invocation &use);
    void copy(Flow flow, const Step &step, Invocation &use);
    void addMounts(const Words &volumes);
    void addFoundByRecursion(const Step &step, Invocation &use);
    Words filesOf(const Selector &selector, const Invocation &use) const;
    Stream codeOf(const Selector &selector, const Invocation &use);
    Stream printed(const Words &files, const Stream &input);
    Stream environment(const Words &names);

    // files.cpp
    FoundEffect found(Effect effect) const;
    void record(FoundEffect effect);
    void add(Effect effect) { record(found(std::move(effect))); }
    void addUnknown(std::string cause);
    void startSource(EffectSource source);
    void markIncomplete() { m_reading.sources.back().isComplete = false; }
    Strings pathsOf(const Word &written);
    bool exists(const Word &file);
    std::vector<FoundEffect> fileEffects(EffectKind kind, const Word &file);
    void addFile(EffectKind kind, const Word &file);
    void addDelete(const Word &written);
    Stream contentOf(const Word &file);
    void save(const Word &file, Stream content, bool replaces = true);
    void show(const Stream &stream);
    void addSent(const Stream &stream, const std::string &host);
    /// What the words' unknown variables and substitutions bring along.
    Stream carriedBy(const Words &words);

    const Knowledge &m_knowledge;
    PathResolver &m_resolver;
    shell::Allowance m_allowance;
    Context m_context;
    Variables m_variables{m_allowance, m_resolver.files(), m_context.folders};
    std::map<std::string, Stream> m_written; ///< What the line has put into files.
    std::map<std::string, std::string> m_functions;
    std::set<std::string> m_tested; ///< The paths in tests, by which the line may avoid overwriting them.
    std::set<std::string> m_created; ///< Paths that it has written, and so can change into.
    std::vector<Strings> m_leftFolders; ///< For `popd` and `cd -`.
    Reading m_reading;
    bool m_stopsOnError = false;
    bool m_hasLeftOut = false;
};

/// `folder/name`
shell::Word pathWord(const shell::Word &folder, const shell::Word &name);

} // namespace tw::effects
