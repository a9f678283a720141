#include "tests/support/testing.h"

int main(int argc, char **argv)
{
    return tw::test::runSuites(argc, argv, [](int &count, char **words) {
        return std::make_shared<QCoreApplication>(count, words);
    });
}
