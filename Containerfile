# The simulated phone for any machine that runs containers.
#
#   docker build --file Containerfile --tag ios-safari .
#   docker run --rm --volume "$PWD:/work" --user "$(id -u):$(id -g)" ios-safari check localhost:3000 --out report
#   docker run --rm --interactive ios-safari serve
#   docker run --rm --name phone --publish 127.0.0.1:7373:7373 ios-safari view --published 7373
#   docker exec --interactive phone ios-safari serve
#
# localhost leads on to the host, where Docker Desktop and Podman give that the name below. With Docker on Linux, add
# --network host, and then give the view neither --publish nor --published.

FROM docker.io/library/golang:1.26-trixie AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /ios-safari ./cmd/ios-safari

FROM docker.io/library/debian:trixie-slim
# The accessibility audit needs npm, and .webm and .mp4 recordings need ffmpeg. The image is far smaller without them.
ARG EXTRAS="npm ffmpeg"
COPY .ci/packages /usr/local/lib/ios-safari/packages
RUN /usr/local/lib/ios-safari/packages sim \
 && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends tini $EXTRAS \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
# Anyone may write in these, so that --user can give the reports in a mounted folder to their owner.
RUN useradd --uid 1000 --no-create-home --home-dir /home/phone phone \
 && install -d -m 1777 /home/phone /work /tmp/.X11-unix
COPY --from=build /ios-safari /usr/local/bin/ios-safari
ENV HOME=/home/phone container=oci IOS_SAFARI_OUTER_HOST=host.docker.internal
USER 1000
WORKDIR /work
# The phone is several processes, which need a first process that reaps them and passes signals on.
ENTRYPOINT ["tini", "-s", "--", "ios-safari"]
CMD ["--help"]
