-- CreateTable
CREATE TABLE "targets" (
    "id" SERIAL NOT NULL,
    "metalakeId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "url" TEXT NOT NULL,
    "sealedPassword" TEXT,
    "passwordVariable" TEXT,
    "settings" TEXT NOT NULL,
    "progress" TEXT NOT NULL DEFAULT '{}',
    "verified" TEXT,
    "drift" TEXT NOT NULL DEFAULT '[]',
    "watchedAt" TIMESTAMP(3),

    CONSTRAINT "targets_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "targets_metalakeId_name_key" ON "targets"("metalakeId", "name");

-- AddForeignKey
ALTER TABLE "targets" ADD CONSTRAINT "targets_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;
