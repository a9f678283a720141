#include "tests/support/testing.h"
#include "ui/shell/application.h"

#include <QApplication>

int main(int argc, char **argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen:configfile=" TOOLWARDEN_SOURCE_DIR "/tests/ui/screen.json");
    return tw::test::runSuites(argc, argv, [](int &count, char **words) {
        auto application = std::make_shared<QApplication>(count, words);
        tw::ui::prepareApplication();
        return application;
    });
}
