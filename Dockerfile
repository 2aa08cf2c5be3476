# An image that holds only the static program.
#
#     docker build -t tmrender .
#     docker run --rm -v "$PWD:/maps" -u "$(id -u):$(id -g)" tmrender map.tmx -o out.png

FROM debian:12 AS build
COPY . /tmrender
WORKDIR /tmrender
RUN apt-get update \
    && scripts/release "linux-$(uname -m)" \
    && mv build/release/tmrender-*-linux-"$(uname -m)" /release

FROM scratch
COPY --from=build /release /opt/tmrender
WORKDIR /maps
ENTRYPOINT ["/opt/tmrender/tmrender"]
